/**
 * What `trocar analyze --out` keeps for the library, in the field `library` of a result's first line: a case file with no
 * title and no labels. The lines alone would not do, as they are a second apart and name neither recording nor model.
 */
import { z } from 'zod';
import { at } from '../case/arrays';
import { newDocument } from '../case/document';
import { messageOf } from '../case/errors';
import { Grid } from '../case/grid';
import { type CaseFile, readCaseFile, writeCaseFile } from './case-file';
import { faultOf } from './schemas';

export const RESULT_FILE = /\.jsonl$/i;
// Over a day at 60 fps, even with a time for each frame.
const MAX_LINE_BYTES = 150_000_000;
const AGAIN = 'Make it again with "trocar analyze --out".';

export interface Result extends Pick<CaseFile, 'recording' | 'table'> {
  analysis: CaseFile['analyses'][number];
}

export function libraryField({ analysis, ...rest }: Result): object {
  const whole = writeCaseFile({ ...rest, title: '', document: newDocument(), analyses: [analysis] });
  return { ...JSON.parse(whole), title: undefined, document: undefined };
}

function firstLineOf(text: string): { library?: object; file?: unknown; image?: unknown } {
  try {
    return Object(JSON.parse(at(text.trimStart().split('\n', 1), 0)));
  } catch (cause) {
    throw new Error(`It is cut off, or is not a result of Trocar. ${AGAIN}`, { cause });
  }
}

function resultIn(text: string): Result {
  const { library, file, image } = firstLineOf(text);
  if (image !== undefined) throw new Error('It is of unrelated stills, which are no case. For a sequence, give --fps.');
  if (!library && file !== undefined)
    throw new Error(`It was printed, so it does not say which recording and model it is of. ${AGAIN}`);
  // Whatever the file says, no label comes from it.
  const whole = library && readCaseFile({ ...library, title: '', document: newDocument() });
  if (!whole) throw new Error(`It is not a result of Trocar, or has lost its first line. ${AGAIN}`);
  const { recording, table, analyses } = whole;
  const [analysis] = analyses;
  const slots = new Grid(table).frames.length;
  if (!recording.fingerprint || analysis?.analysed.length !== slots || analysis.analysed.includes(0))
    throw new Error(`Its analysis does not cover its recording. ${AGAIN}`);
  return { recording, table, analysis };
}

export async function readResult(file: Blob, name: string): Promise<Result> {
  try {
    return resultIn(await file.slice(0, MAX_LINE_BYTES).text());
  } catch (cause) {
    const reason = cause instanceof z.ZodError ? `It is not as Trocar writes it: ${faultOf(cause)}.` : messageOf(cause);
    throw new Error(`${name} cannot be imported. ${reason}`, { cause });
  }
}
