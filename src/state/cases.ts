import { proxy } from 'comlink';
import { newDocument } from '../case/document';
import { CHOLECYSTECTOMY_TOOLS } from '../case/presets';
import type { RecordingFacts } from '../formats/schemas';
import type { View } from '../player/player';
import { drawnIntervals, PRACTICE_SEED, writeScript } from '../practice/script';
import { casesOfRecording, loadCase, loadIndex, newCase, saveIndex, updateCase } from '../storage/cases';
import { fetchClip } from '../video/fetch-clip';
import { fingerprint } from '../video/fingerprint';
import type { Source } from '../video/recording';
import { LOCAL_SAMPLE, SAMPLE } from '../video/sample';
import { followCase } from './analysis';
import { finishStarted } from './editing';
import { report, runJob } from './notices';
import { followPlayhead, seekToFrame } from './playback';
import { holdCase, mayLeave, releaseCase, saveNow } from './saving';
import { type CaseSummary, FRESH_CASE, type OpenCase, useApp, useLive } from './store';
import { player } from './workers';

const THUMBNAIL_WIDTH = 320;

/** A file, with a way back to it where the browser gives one. */
export interface Picked {
  file: File;
  handle?: FileSystemFileHandle;
}

interface Opening {
  title: string;
  source: Source;
  kind: RecordingFacts['kind'];
  /** The case that it must be the recording of. Otherwise its fingerprint finds one, or starts one. */
  wanted?: CaseSummary;
  handle?: FileSystemFileHandle;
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

async function open({ title, source, kind, wanted, handle, drawn }: Opening, signal: AbortSignal): Promise<void> {
  if (!isSecureContext || typeof VideoDecoder === 'undefined') {
    throw new Error('This browser cannot decode video here. Use a current Chrome or Edge, at localhost or over https.');
  }
  const mark =
    'files' in source ? await fingerprint(source.files) : source.kind === 'practice' ? `practice-${source.seed}` : '';
  if (wanted && wanted.recording.fingerprint !== mark)
    throw new Error(`${title} is not the recording of "${wanted.title}", so it was not attached.`);
  finishStarted();
  if (!(await mayLeave())) return;
  // If storage cannot even be read, the case opens as a new one, and its first save says what is wrong.
  const known = wanted ?? (await casesOfRecording(mark).catch(() => []))[0];
  const index = known && (await loadIndex(known.id).catch(() => undefined));
  signal.throwIfAborted();
  signal.addEventListener('abort', () => player.giveUpOpening());
  const info = await player.open({ ...source, ...(index && { index }) }, proxy({ viewed, failed: report }));
  if (!info) return;

  // The player has moved on, so the case before must not take any more edits.
  useApp.setState({ ...FRESH_CASE, current: undefined });
  const recording = { fingerprint: mark, kind, width: info.width, height: info.height, duration: info.table.duration };
  const fresh = known ? undefined : newCase(title, recording, info.table, newDocument());
  const { summary, history, readOnly } = await holdCase(known?.id ?? fresh?.summary.id ?? '', fresh);
  const current = {
    ...info,
    id: summary.id,
    visit: performance.now(),
    title: summary.title,
    recording,
    source: { ...source, index: info.index },
    drawn,
  };
  const { frame = 0, ...place } = summary.place ?? {};
  useLive.setState({ view: { ...useLive.getInitialState().view, frame }, span: { from: 0, to: info.table.duration } });
  useApp.setState({ ...place, current, history, readOnly, lane: history.document.labels[0]?.id });
  window.history.replaceState(null, '', `#${summary.id}`);
  seekToFrame(frame);
  void followCase();

  // These are conveniences, and saving has its own say about faults in storage.
  const extras = async (): Promise<void> => {
    await updateCase(summary.id, { openedAt: Date.now(), ...(handle && { handle }) });
    if (info.index && !index) await saveIndex(summary.id, info.index);
    if (!summary.thumbnail && mark) await keepThumbnail(current);
  };
  if (await saveNow()) extras().catch(() => {});
}

export function openVideo({ file, handle }: Picked, wanted?: CaseSummary): Promise<void> {
  return runJob(`Opening ${file.name}`, ({ signal }) =>
    open({ title: file.name, source: { kind: 'videos', files: [file] }, kind: 'file', handle, wanted }, signal),
  );
}

export function openPractice(wanted?: CaseSummary): Promise<void> {
  const script = writeScript(PRACTICE_SEED);
  const drawn = Object.fromEntries(CHOLECYSTECTOMY_TOOLS.map((tool) => [tool, drawnIntervals(script, tool)]));
  const source = { kind: 'practice', seed: PRACTICE_SEED } as const;
  return runJob('Drawing the practice case', ({ signal }) =>
    open({ title: 'Practice case (drawn, not real surgery)', source, kind: 'practice', drawn, wanted }, signal),
  );
}

/** A case that was made from labels alone. */
export async function openWithoutRecording(wanted: CaseSummary, signal: AbortSignal): Promise<void> {
  const { width, height, kind } = wanted.recording;
  const { table } = await loadCase(wanted.id);
  await open({ title: wanted.title, source: { kind: 'none', table, width, height }, kind, wanted }, signal);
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
  return runJob(`${sampleIsLocal ? 'Opening' : 'Downloading'} the sample`, async ({ signal, progressed }) => {
    const file = await fetchSample(signal, progressed);
    await open({ title: file.name, source: { kind: 'videos', files: [file] }, kind: 'sample', wanted }, signal);
  });
}

export async function closeCase(): Promise<void> {
  finishStarted();
  if (!(await mayLeave())) return;
  void player.close();
  useApp.setState({ ...FRESH_CASE, current: undefined, problem: undefined });
  history.replaceState(null, '', location.pathname + location.search);
  await Promise.all([followCase(), releaseCase()]);
}
