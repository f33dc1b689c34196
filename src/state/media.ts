/** From the videos or images that were picked to an open case. */
import { at } from '../case/arrays';
import { IMAGE_FILE, naturalOrder } from '../formats/data-folder';
import { seriesFingerprint, seriesIn, seriesTable, type Timing } from '../sources/image-series';
import { partMarks } from '../sources/reorder';
import { casesOfRecording, listCases, loadCase } from '../storage/cases';
import { VIDEO_FILE } from '../video/endings';
import { fingerprint } from '../video/fingerprint';
import { type Located, notOf, open, type Picked } from './cases';
import type { Folder } from './folders';
import { imagesAt, videosAt } from './locating';
import { hint, jobResult, runJob } from './notices';
import { type CaseSummary, useApp } from './store';

const MAX_PARTS = 200;

// The files of a case can be in several folders, and then take several picks.
const gathered = new Map<string, Picked>();

const openLocated = (located: Located, wanted?: CaseSummary): Promise<void> =>
  runJob(`Opening ${wanted?.title ?? 'the recording'}`, (progress) => open({ ...located, wanted }, progress));

/** Each file's fingerprint. It throws if the files cannot be parts of one case. */
export async function marksOf(picked: readonly Picked[]): Promise<string[]> {
  if (picked.length > MAX_PARTS) throw new Error(`Those are ${picked.length} files, and a case can have ${MAX_PARTS}.`);
  const marks: string[] = [];
  for (const { file } of picked) {
    const mark = await fingerprint([file]);
    const twin = picked[marks.indexOf(mark)];
    if (twin) throw new Error(`${twin.file.name} and ${file.name} are the same recording. Leave one out.`);
    marks.push(mark);
  }
  return marks;
}

/** A case's files in its order, from these and any that were picked for it before. */
export function partsOf(wanted: CaseSummary, picked: readonly Picked[], marks: readonly string[]): Picked[] {
  const own = partMarks(wanted.recording);
  if (!marks.some((mark) => own.includes(mark))) throw notOf(wanted, picked[0]?.file.name);
  for (const [index, mark] of marks.entries()) gathered.set(mark, at(picked, index));
  const missing = own.flatMap((mark, part) =>
    gathered.has(mark) ? [] : (wanted.fileNames?.[part] ?? `part ${part + 1}`),
  );
  if (missing.length > 0)
    throw new Error(`"${wanted.title}" has ${own.length} files. Now choose the rest: ${missing.join(', ')}.`);
  const parts = own.map((mark) => gathered.get(mark) as Picked);
  gathered.clear();
  return parts;
}

async function openVideos(videos: readonly Picked[], wanted?: CaseSummary): Promise<readonly Picked[] | undefined> {
  const marks = await jobResult('Opening the recording', () => marksOf(videos));
  if (!marks) return undefined;
  const sharing = (await listCases().catch(() => [])).filter(({ recording }) =>
    marks.every((mark) => partMarks(recording).includes(mark)),
  );
  const known = wanted ?? sharing.find(({ recording }) => partMarks(recording).length === marks.length);
  const asked = (): Promise<readonly Picked[]> =>
    new Promise((done) => useApp.setState({ dialog: { kind: 'parts', picked: videos, done } }));
  const parts = known ? partsOf(known, videos, marks) : videos.length > 1 ? await asked() : videos;
  await openLocated(videosAt(parts), known);
  if (!known && sharing[0] && !useApp.getState().problem)
    hint(`This is also part of "${sharing[0].title}", which has labels of its own.`);
  return parts;
}

async function openImages(series: File[], strays: string[], folder?: Folder, wanted?: CaseSummary): Promise<void> {
  const known = wanted ?? (await casesOfRecording(await seriesFingerprint(series)).catch(() => []))[0];
  const asked = (): Promise<Timing> =>
    new Promise((done) => useApp.setState({ dialog: { kind: 'images', series, strays, done } }));
  const table = known ? (await loadCase(known.id)).table : seriesTable(series, await asked());
  await openLocated(imagesAt(series, table, folder), known);
}

function nothingIn({ name, inner }: Folder): Error {
  return new Error(
    `${name} has no video or numbered images directly in it.${inner[0] ? ` Choose one of its folders, such as ${inner[0]}.` : ''}`,
  );
}

/** Gives the names that the recording's label files may be named after. It never settles if a question is cancelled. */
export async function openMedia(
  media: readonly Picked[],
  folder?: Folder,
  wanted?: CaseSummary,
): Promise<string[] | undefined> {
  const shown = media.filter(
    ({ file }) => !file.name.startsWith('.') && !/^(thumbs\.db|desktop\.ini)$/i.test(file.name),
  );
  const named = shown.filter(({ file }) => VIDEO_FILE.test(file.name));
  const series = seriesIn(shown.map(({ file }) => file));
  // Recorders keep their stills beside their videos.
  if (wanted ? wanted.recording.kind === 'images' && series.length > 0 : named.length === 0 && series.length > 0) {
    const inSeries = new Set(series);
    const strays = shown.filter(({ file }) => !inSeries.has(file)).map(({ file }) => file.name);
    await openImages(series, strays.sort(naturalOrder), folder, wanted);
    return [folder?.name ?? at(series, 0).name];
  }
  // A file that was picked by hand is tried whatever it is called, and DICOM files often have no ending.
  const others = shown.filter(({ file }) => (folder ? !file.name.includes('.') : !IMAGE_FILE.test(file.name)));
  const videos = (folder && named.length > 0 ? named : others).toSorted((a, b) =>
    naturalOrder(a.file.name, b.file.name),
  );
  if (videos.length === 0)
    throw folder
      ? nothingIn(folder)
      : new Error('Those are not a recording. Images need numbers in their names, which give their order.');
  return (await openVideos(videos, wanted))?.map(({ file }) => file.name);
}
