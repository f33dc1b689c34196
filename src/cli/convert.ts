import { mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { type CaseFile, writeCaseFile } from '../formats/case-file';
import { type ConvertOptions, caseFromFiles } from '../formats/convert';
import { IMAGE_FOLDER, imageName, labelledFrames } from '../formats/image-folder';
import type { Sheet } from '../formats/model';
import { checkSize, type LabelFile, readLabelFile } from '../formats/read';
import { caveats, FORMATS, type FormatName, withProposals } from '../formats/write';
import { takeConcealed } from './concealed';
import { Headless } from './headless';
import { note } from './output';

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

async function writeImages(sheet: Sheet, whole: CaseFile, { video = '', out = '', checked }: Options): Promise<void> {
  const { frames, csv } = labelledFrames(sheet);
  if (checked) await mkdir(out, { recursive: true });
  await takeConcealed(whole, { video, frames, strip: `${resolve(out)}-strip.png`, checked }, (frame, image) =>
    writeFile(join(out, imageName(frame)), image),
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

  if (to === 'images') return writeImages(sheet, whole, options);
  const text = to === 'trocar' ? writeCaseFile(whole) : FORMATS[to].write(sheet);
  if (out) await writeFileAtomic(out, text);
  else process.stdout.write(text);
}
