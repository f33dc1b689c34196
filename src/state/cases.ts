import { proxy } from 'comlink';
import { newDocument } from '../case/document';
import type { FrameTable } from '../case/frame-table';
import { CHOLECYSTECTOMY_TOOLS } from '../case/presets';
import type { RecordingFacts } from '../formats/schemas';
import type { View } from '../player/player';
import { drawnIntervals, PRACTICE_SEED, writeScript } from '../practice/script';
import { factsOf, markOf } from '../sources/facts';
import type { Progress } from '../storage/backup';
import { casesOfRecording, loadCase, loadIndex, neutralTitle, newCase, saveIndex, updateCase } from '../storage/cases';
import { fetchClip } from '../video/fetch-clip';
import type { Source } from '../video/recording';
import { LOCAL_SAMPLE, SAMPLE } from '../video/sample';
import { followCase } from './analysis';
import { finishStarted } from './editing';
import { inHand } from './locating';
import { report, runJob } from './notices';
import { followPlayhead, seekToFrame } from './playback';
import { recordingEvents } from './recording-news';
import { holdCase, mayLeave, releaseCase, saveNow } from './saving';
import { type CaseSummary, FRESH_CASE, type OpenCase, useApp, useLive } from './store';
import { player } from './workers';

const THUMBNAIL_WIDTH = 320;

/** A file, with a way back to it where the browser gives one. */
export interface Picked {
  file: File;
  handle?: FileSystemFileHandle;
}

/** A recording, and what is known of where it came from. */
export interface Located extends Pick<CaseSummary, 'fileNames' | 'handles'> {
  source: Source;
  kind: RecordingFacts['kind'];
}

interface Opening extends Located {
  /** For a new case, in place of a neutral one. */
  title?: string;
  /** The case that it must be the recording of. Otherwise its fingerprint finds one, or starts one. */
  wanted?: CaseSummary;
  /**
   * Given if `wanted` is to take this recording in place of its own. It is called once nothing more can be edited,
   * and gives the case's new id.
   */
  adopt?(recording: RecordingFacts, table: FrameTable): Promise<string>;
  drawn?: OpenCase['drawn'];
}

function viewed(view: View): void {
  const moved = view.frame !== useLive.getState().view.frame;
  useLive.setState({ view });
  if (view.playing !== useApp.getState().playing) useApp.setState({ playing: view.playing });
  if (moved) followPlayhead();
}

async function keepThumbnail({ id, source, table }: OpenCase): Promise<void> {
  const keep = (_: number, thumbnail: Blob): Promise<void> => updateCase(id, { thumbnail });
  await player.snapshot(source, [table.times.length >> 1], { type: 'image/jpeg', width: THUMBNAIL_WIDTH }, proxy(keep));
}

export const notOf = ({ title }: CaseSummary, name = 'That'): Error =>
  new Error(`${name} is not the recording of "${title}", so it was not attached.`);

export async function open(opening: Opening, progress: Progress): Promise<void> {
  const { signal } = progress;
  const { title, source, kind, wanted, adopt, fileNames, handles, drawn } = opening;
  if (typeof VideoFrame === 'undefined')
    throw new Error('This browser cannot open a case, as it lacks WebCodecs. Use a current Chrome, Edge or Firefox.');
  const mark = await markOf(source);
  if (wanted && !adopt && wanted.recording.fingerprint !== mark) throw notOf(wanted, fileNames?.[0]);
  finishStarted();
  if (!(await mayLeave())) return;
  // If storage cannot even be read, the case opens as a new one, and its first save says what is wrong.
  const known = wanted ?? (await casesOfRecording(mark).catch(() => []))[0];
  const index = known && !adopt ? await loadIndex(known.id).catch(() => undefined) : undefined;
  signal.throwIfAborted();
  signal.addEventListener('abort', () => player.giveUpOpening());
  const info = await player.open(
    { ...source, ...(index && { index }) },
    proxy({ viewed, failed: report }),
    recordingEvents(progress),
  );
  if (!info) return;

  // The player has moved on, so the case before must not take any more edits.
  useApp.setState({ ...FRESH_CASE, current: undefined });
  const recording = await factsOf(source, info, mark, kind);
  const id = (await adopt?.(recording, info.table)) ?? known?.id;
  const fresh = known ? undefined : newCase(title ?? (await neutralTitle()), recording, info.table, newDocument());
  if (fresh) Object.assign(fresh.summary, { fileNames });
  const { summary, history, readOnly } = await holdCase(id ?? fresh?.summary.id ?? '', fresh);
  // A copy of the file can be younger than the operation, and so can a case that came from labels or results.
  const date = Math.min(summary.date ?? Date.now(), ('files' in source && source.files[0]?.lastModified) || Infinity);
  const current = {
    ...info,
    id: summary.id,
    visit: performance.now(),
    title: summary.title,
    recording,
    source: { ...source, index: info.index },
    drawn,
    isRecordedHere: summary.isRecordedHere,
    date,
  };
  inHand.set(current.id, current.source);
  const { frame = 0, ...place } = summary.place ?? {};
  useLive.setState({ view: { ...useLive.getInitialState().view, frame }, span: { from: 0, to: info.table.duration } });
  const phasesShown = summary.place?.screen === 'annotate';
  useApp.setState({
    screen: 'review',
    ...place,
    phasesShown,
    current,
    history,
    readOnly,
    lane: history.document.labels[0]?.id,
  });
  window.history.replaceState(null, '', `#${summary.id}`);
  seekToFrame(frame);
  void followCase();

  // These are conveniences, and saving has its own say about faults in storage.
  const extras = async (): Promise<void> => {
    await updateCase(summary.id, { openedAt: Date.now(), date, ...(fileNames && { fileNames }) });
    if (handles) await updateCase(summary.id, { handles });
    if (info.index && !index) await saveIndex(summary.id, info.index);
    if (!summary.thumbnail && mark) await keepThumbnail(current);
  };
  if (await saveNow()) extras().catch(() => {});
}

export function openPractice(wanted?: CaseSummary): Promise<void> {
  const script = writeScript(PRACTICE_SEED);
  const drawn = Object.fromEntries(CHOLECYSTECTOMY_TOOLS.map((tool) => [tool, drawnIntervals(script, tool)]));
  const source = { kind: 'practice', seed: PRACTICE_SEED } as const;
  return runJob('Drawing the practice case', (progress) =>
    open({ title: 'Practice case (drawn, not real surgery)', source, kind: 'practice', drawn, wanted }, progress),
  );
}

/** A case that was made from labels alone. */
export async function openWithoutRecording(wanted: CaseSummary, progress: Progress): Promise<void> {
  const { width, height, kind } = wanted.recording;
  const { table } = await loadCase(wanted.id);
  await open({ source: { kind: 'none', table, width, height }, kind, wanted }, progress);
}

export async function lookForSample(): Promise<void> {
  const response = await fetch(LOCAL_SAMPLE, { method: 'HEAD' }).catch(() => undefined);
  // Some hosts answer every address with the app's page.
  useApp.setState({ sampleIsLocal: response?.headers.get('content-type') === 'video/mp4' });
}

export function fetchSample(
  signal = new AbortController().signal,
  progressed: (share: number) => void = () => {},
): Promise<File> {
  return fetchClip(useApp.getState().sampleIsLocal ? { ...SAMPLE, address: LOCAL_SAMPLE } : SAMPLE, signal, progressed);
}

export function openSample(wanted?: CaseSummary): Promise<void> {
  const { sampleIsLocal } = useApp.getState();
  return runJob(`${sampleIsLocal ? 'Opening' : 'Downloading'} the sample`, async (progress) => {
    const file = await fetchSample(progress.signal, progress.progressed);
    const source: Source = { kind: 'videos', files: [file] };
    await open({ title: 'Real sample (Cholec80)', source, kind: 'sample', wanted }, progress);
  });
}

export async function closeCase(): Promise<void> {
  finishStarted();
  const left = useApp.getState().cover;
  if (!(await mayLeave())) return;
  void player.close();
  // Teach or Train may have been chosen while the case was being saved.
  const { cover } = useApp.getState();
  useApp.setState({ ...FRESH_CASE, ...(cover !== left && { cover }), current: undefined, problem: undefined });
  history.replaceState(null, '', location.pathname + location.search);
  await Promise.all([followCase(), releaseCase()]);
}
