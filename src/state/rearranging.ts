/** Changing the open case's timeline: the order of its files, or the rate of its images. */
import { at } from '../case/arrays';
import type { FrameTable } from '../case/frame-table';
import type { RecordingFacts } from '../formats/schemas';
import { seriesTable, timingOf } from '../sources/image-series';
import { movedDocument, movedFrame, movesBetween, type Part, partLengths } from '../sources/reorder';
import { makingRoom, storageFault } from '../storage/autosave';
import { loadCase, retimeCase } from '../storage/cases';
import { closeCase, type Located, open, type Picked } from './cases';
import { forgetCaches } from './library';
import { imagesAt, videosAt } from './locating';
import { marksOf } from './media';
import { hint, runJob } from './notices';
import { saveNow } from './saving';
import { type CaseSummary, type OpenCase, useApp } from './store';

const UNSAVED = 'The latest edits are not saved, so the case was left as it is.';

const partsOf = ({ parts, fingerprint }: RecordingFacts, { times }: FrameTable): Part[] =>
  parts ?? [{ fingerprint, frames: times.length }];

async function adopt(id: string, { handles }: Located, recording: RecordingFacts, table: FrameTable): Promise<string> {
  if (!(await saveNow())) throw new Error(UNSAVED);
  const { summary, table: before, history } = await loadCase(id);
  const moves = movesBetween(partsOf(summary.recording, before), partsOf(recording, table));
  const place = summary.place && { ...summary.place, frame: movedFrame(moves, summary.place.frame) };
  const retimed = { ...summary, recording, place, handles };
  const document = movedDocument(history.document, moves);
  const renewed = await makingRoom(() => retimeCase({ summary: retimed, table }, document));
  if (recording.fingerprint !== summary.recording.fingerprint) forgetCaches(summary).catch(() => {});
  return renewed;
}

function rearrange(summary: CaseSummary, find: () => Promise<Located> | Located): Promise<void> {
  return runJob(`Opening ${summary.title}`, async (progress) => {
    const located = await find();
    if (!(await saveNow())) throw new Error(UNSAVED);
    const adopting = (recording: RecordingFacts, table: FrameTable): Promise<string> =>
      adopt(summary.id, located, recording, table).catch(async (cause: unknown) => {
        await closeCase();
        throw new Error(`"${summary.title}" was not changed. ${storageFault(cause)}`, { cause });
      });
    await open({ ...located, wanted: summary, adopt: adopting }, progress);
    if (!progress.signal.aborted) hint('Every label is on the picture that it was on.');
  });
}

export async function askToRearrange({ id, source, recording, table }: OpenCase): Promise<void> {
  const { summary } = await loadCase(id);
  const { fileNames, handles } = summary;
  if (source.kind === 'images') {
    const series = source.files;
    useApp.setState({
      dialog: {
        kind: 'images',
        series,
        strays: [],
        timing: timingOf(table),
        done: (timing) =>
          rearrange(summary, () => ({ ...imagesAt(series, seriesTable(series, timing)), fileNames, handles })),
      },
    });
  } else if (source.kind === 'videos') {
    const picked = source.files.map((file, part) => ({ file, handle: handles?.[part] as Picked['handle'] }));
    const lengths = partLengths(partsOf(recording, table), table);
    useApp.setState({
      dialog: {
        kind: 'parts',
        picked,
        held: new Map(picked.map((each, part) => [each, at(lengths, part)])),
        done: (order) => rearrange(summary, () => marksOf(order).then(() => videosAt(order))),
      },
    });
  }
}
