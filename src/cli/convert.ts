import { mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { type CaseDocument, OUTSIDE_KEY } from '../case/document';
import { runsOf } from '../case/lanes';
import { writeCaseFile } from '../formats/case-file';
import { type ConvertOptions, caseFromFiles } from '../formats/convert';
import { IMAGE_FOLDER, imageName, labelledFrames } from '../formats/image-folder';
import type { Sheet } from '../formats/model';
import { checkSize, type LabelFile, readLabelFile } from '../formats/read';
import { caveats, FORMATS, type FormatName, withProposals } from '../formats/write';
import { Headless } from './headless';
import { note, showProgress } from './output';
import type { LeavingNews } from './page-privacy';

export const TARGETS = [...Object.keys(FORMATS), 'trocar', 'images'];

interface Options extends Omit<ConvertOptions, 'video'> {
  to: FormatName | 'trocar' | 'images';
  video?: string;
  out?: string;
  proposals?: boolean;
  checked?: boolean;
}

export async function readLabels(path: string): Promise<LabelFile> {
  const found = await stat(path).catch(() => undefined);
  if (!found || found.isDirectory()) throw new Error(`${path} ${found ? 'is a folder' : 'does not exist'}.`);
  checkSize(found.size, path);
  return readLabelFile(new Blob([await readFile(path)]), path);
}

export function describeVideo(path: string): Promise<ConvertOptions['video']> {
  return Headless.use([], async (headless) => {
    await headless.choose([path]);
    const { table, width, height } = await headless.call('describe');
    return {
      table,
      recording: {
        fingerprint: await headless.call('fingerprint'),
        kind: 'file',
        width,
        height,
        duration: table.duration,
      },
    };
  });
}

/** Unless `checked`, it writes only the strip, for a person to look at, and fails. */
async function writeImages(
  sheet: Sheet,
  { lanes, masks }: CaseDocument,
  { video = '', out = '', checked = false }: Options,
): Promise<void> {
  const { frames, csv } = labelledFrames(sheet);
  const strip = `${resolve(out)}-strip.png`;
  await mkdir(checked ? out : dirname(strip), { recursive: true });
  let done = 0;
  const take = async (news: LeavingNews): Promise<void> => {
    if (typeof news === 'number') return showProgress(`Screening: ${Math.floor(100 * news)}%`);
    showProgress(`Writing: ${Math.floor((100 * done++) / frames.length)}%`);
    await writeFile(news.frame === undefined ? strip : join(out, imageName(news.frame)), news.image);
  };
  const warnings = await Headless.use([], async (headless) => {
    await headless.choose([video]);
    const decided = runsOf(lanes, OUTSIDE_KEY);
    return headless.call('concealed', { table: sheet.table, frames, decided, masks, checked }, take);
  });
  for (const warning of warnings) note(warning);
  if (!checked)
    throw new Error(
      `No frame is written yet. Look at ${strip}; if nothing in it identifies anyone, run this again with --checked. Masks and out-of-body spans come from a case file.`,
    );
  await writeFileAtomic(join(out, 'labels.csv'), csv);
}

export async function convert(paths: string[], options: Options): Promise<void> {
  const { to, video, out, proposals } = options;
  if (to === 'images' && !(video && out)) throw new Error('--to images needs --video and --out.');
  const files = await Promise.all(paths.map(readLabels));
  const {
    whole,
    remarks,
    sheet: decided,
  } = caseFromFiles(files, { ...options, video: video ? await describeVideo(video) : undefined });
  const sheet = proposals ? withProposals(decided) : decided;
  if (to !== 'trocar') remarks.push(...caveats(to === 'images' ? IMAGE_FOLDER : FORMATS[to], sheet));
  if (decided.proposals && to !== 'trocar' && to !== 'm2cai-pred')
    remarks.push(`Unreviewed proposals are ${proposals ? 'in it, as if accepted' : 'not in it'}.`);
  for (const remark of remarks) note(remark);

  if (to === 'images') return writeImages(sheet, whole.document, options);
  const text = to === 'trocar' ? writeCaseFile(whole) : FORMATS[to].write(sheet);
  if (out) await writeFileAtomic(out, text);
  else process.stdout.write(text);
}
