import { parseXml, type XmlElement } from '@rgrove/parse-xml';
import { z } from 'zod';
import { messageOf } from '../case/errors';
import { readBorisEvents, readBorisProject } from './boris';
import { type CaseFile, readCaseFile, setsIn } from './case-file';
import { readCatSg } from './cat-sg';
import { readFrameTable } from './cholec80';
import { readCholecT50 } from './cholect50';
import { readCoco } from './coco';
import { readCvat } from './cvat';
import { readElan } from './elan';
import { readIntervalTable } from './interval-table';
import { readLabelStudio } from './label-studio';
import type { Found, Reader } from './model';
import { faultOf } from './schemas';
import { readTripletTable } from './triplet-table';
import { readWebVtt } from './webvtt';

const MAX_LABEL_BYTES = 400_000_000;
export const LABEL_ENDINGS = '.txt,.tsv,.csv,.xml,.json,.eaf,.vtt,.boris,.trocar';
export const LABEL_FILE = new RegExp(`\\.(${LABEL_ENDINGS.replaceAll('.', '').replaceAll(',', '|')})$`, 'i');

export interface LabelFile {
  name: string;
  format: string;
  /** Most files hold one labelling; some hold several videos' or several people's. */
  parts: Found[];
  whole?: CaseFile;
}

const XML_READERS: Record<string, Reader<XmlElement>> = { CVAT: readCvat, ELAN: readElan };
const JSON_READERS: Record<string, Reader<object>> = {
  CholecT50: readCholecT50,
  'CAT-SG': readCatSg,
  COCO: readCoco,
  'BORIS project': readBorisProject,
  'Label Studio': readLabelStudio,
};
const TEXT_READERS: Record<string, Reader<string>> = {
  WebVTT: readWebVtt,
  'Triplet table': readTripletTable,
  'Interval table': readIntervalTable,
  'BORIS events': readBorisEvents,
  'Cholec80 table': readFrameTable,
};

function firstToRead<Input>(readers: Record<string, Reader<Input>>, input: Input): Omit<LabelFile, 'name'> | undefined {
  for (const [format, read] of Object.entries(readers)) {
    const parts = read(input);
    if (parts) return { format, parts };
  }
  return undefined;
}

function recognise(text: string): Omit<LabelFile, 'name'> | undefined {
  if (text.trim() === '') throw new Error('It is empty.');
  if (/[\0\uFFFD]/.test(text))
    throw new Error('It is not UTF-8 text. Save it as UTF-8; in Excel, that is "CSV UTF-8".');
  if (/^\s*</.test(text)) return firstToRead(XML_READERS, parseXml(text.trimStart()).root as XmlElement);
  if (!/^\s*(\{|\[\s*[{\]])/.test(text)) return firstToRead(TEXT_READERS, text.replace(/\r\n?/g, '\n'));
  const json: object = JSON.parse(text);
  const whole = readCaseFile(json);
  return whole ? { format: 'Trocar case', parts: setsIn(whole), whole } : firstToRead(JSON_READERS, json);
}

export function checkSize(bytes: number, name: string): void {
  if (bytes > MAX_LABEL_BYTES)
    throw new Error(`${name} is over the limit of ${MAX_LABEL_BYTES / 1e6} MB for a label file.`);
}

/** Recognises a label file by what is in it, whatever it is called. */
export async function readLabelFile(file: Blob, name: string): Promise<LabelFile> {
  checkSize(file.size, name);
  try {
    const read = recognise(await file.text());
    if (!read)
      throw new Error(
        'It is in no label format that Trocar knows. A table needs the columns Label, Start and End; Frame and a column a tool; or Second and Triplets. JSON and XML must have no text before them.',
      );
    if (read.parts.length === 0) throw new Error('It holds no annotations.');
    return { ...read, name };
  } catch (cause) {
    const reason =
      cause instanceof z.ZodError
        ? `It is not as its format requires: ${faultOf(cause)}.`
        : cause instanceof RangeError
          ? 'It is nested too deeply.'
          : messageOf(cause).replace(/\n.*/s, '');
    throw new Error(`${name} cannot be read. ${reason}`, { cause });
  }
}
