/** A stored case's recording, for a screen that needs its pictures without opening the case. */
import { PRACTICE_SEED } from '../practice/script';
import { markOf } from '../sources/facts';
import { seriesIn } from '../sources/image-series';
import { loadCase, loadIndex } from '../storage/cases';
import type { Source } from '../video/recording';
import { fetchSample, notOf } from './cases';
import { askForFiles } from './files';
import { folderOf } from './folders';
import { imagesAt, inHand, locate, videosAt } from './locating';
import { marksOf, partsOf } from './media';
import { report } from './notices';
import { type CaseSummary, useApp } from './store';

async function checked(summary: CaseSummary, source: Source): Promise<Source> {
  if ((await markOf(source)) !== summary.recording.fingerprint) throw notOf(summary);
  const index = await loadIndex(summary.id).catch(() => undefined);
  const indexed = { ...source, ...(index && { index }) };
  inHand.set(summary.id, indexed);
  return indexed;
}

async function soughtSource(summary: CaseSummary): Promise<Source | undefined> {
  const { kind } = summary.recording;
  if (kind === 'practice') return { kind, seed: PRACTICE_SEED };
  if (kind === 'sample' && useApp.getState().sampleIsLocal) return { kind: 'videos', files: [await fetchSample()] };
  return (await locate(summary, true))?.source;
}

/** Nothing, if there is no way back to it. It may prompt, so it must follow a click. */
export async function reachSource(summary: CaseSummary): Promise<Source | undefined> {
  const source = inHand.get(summary.id) ?? (await soughtSource(summary).catch(() => undefined));
  return source && checked(summary, source).catch(() => undefined);
}

/** Has the user choose a case's files or folder, and refuses any but its own. */
export function askForSource(summary: CaseSummary, take: (source: Source) => unknown): void {
  const isFolder = summary.recording.kind === 'images';
  const sourceIn = async (files: File[]): Promise<Source> => {
    const picked = isFolder ? folderOf(files).picked : files.map((file) => ({ file }));
    if (!isFolder) return videosAt(partsOf(summary, picked, await marksOf(picked))).source;
    const series = seriesIn(picked.map(({ file }) => file));
    if (series.length === 0) throw notOf(summary);
    return imagesAt(series, (await loadCase(summary.id)).table).source;
  };
  askForFiles({ webkitdirectory: isFolder }, (files) =>
    sourceIn(files)
      .then((source) => checked(summary, source))
      .then(take, report),
  );
}
