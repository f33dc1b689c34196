/** A capture card or camera, from choosing it to the case that its recording becomes. */
import { createEndpoint, proxy, transfer } from 'comlink';
import PQueue from 'p-queue';
import { type CaseDocument, laneOf, newDocument } from '../case/document';
import { addLabel } from '../case/document-edits';
import { modelLabel, Proposals, type SlotResult } from '../case/proposals';
import { findLabel, type Label, wordsOf } from '../case/vocabulary';
import { clockTable } from '../live/clock';
import { type Connection, connect, listDevices } from '../live/devices';
import type { Moment } from '../live/feed';
import type { Entry } from '../live/journal';
import { makingRoom, storageFault } from '../storage/autosave';
import { addEntries } from '../storage/journal';
import type { HeldLock } from '../storage/lock';
import { startLiveWorker, startMonitorWorker } from '../workers/start-live';
import { closeCase } from './cases';
import { reopen } from './library';
import { useCapture } from './live-store';
import { hint, report } from './notices';
import { followHeatStyle } from './playback';
import { keepRecording, lockRecording, notKept } from './recovering';
import { FRESH_CASE, useApp, useLive } from './store';
import { analyser } from './workers';

const DEVICE_KEY = 'trocar live device';
const BEAT_MS = 1000;
const SILENT_MS = 2000;
const UNPLUGGED = 'The device was unplugged, or stopped sending.';

interface Take {
  id: string;
  lock?: HeldLock;
  unwritten: Entry[];
}

let worker: ReturnType<typeof startLiveWorker> | undefined;
let monitor: ReturnType<typeof startMonitorWorker> | undefined;
let feed: (Connection & { ended: Promise<unknown> }) | undefined;
let take: Take | undefined;
let latest = { time: 0, at: 0 };
// Connecting, starting and ending each take a while, and must not overtake one another.
const steps = new PQueue({ concurrency: 1 });
const writes = new PQueue({ concurrency: 1 });

/** The usual vocabulary, and any other tools that the model knows. */
function liveDocument(tools: readonly string[] = []): CaseDocument {
  return tools.reduce(
    (document, name) =>
      modelLabel(document.labels, name) || findLabel(wordsOf(document), name)
        ? document
        : addLabel(document, 'tool', name),
    newDocument(),
  );
}

function writeJournal(): void {
  const own = take;
  const write = async (): Promise<void> => {
    const entries = [...(own?.unwritten ?? [])];
    if (!own || entries.length === 0) return;
    await makingRoom(() => addEntries(own.id, entries));
    own.unwritten.splice(0, entries.length);
  };
  writes.add(write).catch((error: unknown) => endLive(storageFault(error)));
}

/** Starts the analysis afresh, and gives the port that takes its frames. Its results are `own`'s. */
async function analysisPort(own?: Take): Promise<MessagePort | undefined> {
  await monitor?.remote.listenTo();
  const { model } = useApp.getState();
  if (!model) return undefined;
  const { fingerprint, tools, cnnMark } = model;
  const table = clockTable();
  const progressed = (results: SlotResult[]): void => {
    if (results.length > 0) own?.unwritten.push({ kind: 'results', model: fingerprint, tools, results });
  };
  const { port1, port2 } = new MessageChannel();
  await analyser.follow(
    { kind: 'none', table, width: 2, height: 2 },
    new Proposals(table, tools).analysis,
    { recording: '', cnn: cnnMark },
    transfer(port1, [port1]),
    proxy({ progressed, failed: report }),
  );
  return transfer(port2, [port2]);
}

async function analyseAfresh(): Promise<void> {
  if (!take)
    useApp.setState({ history: { ...FRESH_CASE.history, document: liveDocument(useApp.getState().model?.tools) } });
  if (feed) await monitor?.remote.listenTo(await analysisPort(take));
}

function shown({ view, time, aspect, bytes }: Moment): void {
  latest = { time, at: performance.now() };
  useLive.setState({ view });
  const before = useCapture.getState();
  const stage = bytes !== undefined && before.stage === 'starting' ? 'recording' : before.stage;
  const seconds = bytes === undefined ? 0 : Math.floor(time);
  if (stage !== before.stage || aspect !== before.aspect || seconds !== before.seconds || before.silent)
    useCapture.setState({ stage, aspect, seconds, bytes: bytes ?? 0, silent: false });
}

/** Settles when the last frame is on the disk. */
async function disconnect(): Promise<void> {
  const own = feed;
  feed = undefined;
  own?.track.stop();
  await worker?.remote.stop();
  await own?.ended;
}

function lost(reason: string): void {
  if (take) return void endLive(reason);
  void steps.add(disconnect);
  useCapture.setState({ stage: 'absent' });
  report(reason);
}

const refreshDevices = async (): Promise<void> => useCapture.setState({ devices: await listDevices() });

/** With no device named, the one that was used last, or else the browser's first. */
export function chooseDevice(id?: string): Promise<void> {
  const change = async (): Promise<void> => {
    if (!worker || take) return;
    useCapture.setState({ stage: 'connecting', device: id, silent: false });
    useApp.setState({ problem: undefined });
    await disconnect();
    const connection = await connect(id ? { exact: id } : (localStorage.getItem(DEVICE_KEY) ?? undefined));
    const { track, frames, device, signal } = connection;
    if (!worker) return track.stop();
    if (device) localStorage.setItem(DEVICE_KEY, device);
    const ended = worker.remote
      .watch(transfer(frames, [frames]), proxy(shown))
      .then(() => UNPLUGGED, storageFault)
      .then((reason) => feed?.track === track && lost(reason));
    feed = { ...connection, ended };
    latest.at = performance.now();
    await analyseAfresh();
    useCapture.setState({ stage: 'preview', device, signal });
  };
  return steps
    .add(change)
    .catch((error: unknown) => {
      useCapture.setState({ stage: 'absent' });
      report(error);
    })
    .then(refreshDevices);
}

export function startRecording(): void {
  if (useCapture.getState().stage !== 'preview') return;
  useCapture.setState({ stage: 'starting' });
  useApp.setState({ problem: undefined });
  const start = async (): Promise<void> => {
    if (!feed || !worker) return;
    const { signal } = feed;
    const id = crypto.randomUUID();
    take = { id, lock: await lockRecording(id), unwritten: [] };
    void navigator.storage.persist();
    // Before the file, so that no recording is ever without a journal that leads to it.
    await makingRoom(() => addEntries(id, [{ kind: 'start', document: useApp.getState().history.document }]));
    const port = await analysisPort(take);
    await makingRoom(async () => worker?.remote.reserve(id));
    await worker.remote.record(id, signal, port);
  };
  steps.add(start).catch((error: unknown) => endLive(storageFault(error)));
}

/** A tool goes on or off, and a phase takes the place of the one before. */
export function markLive(label: Label): void {
  const { stage, marked } = useCapture.getState();
  if (stage !== 'recording') return;
  const lane = laneOf(label);
  const value = marked[lane] === label.id ? undefined : label.id;
  useCapture.setState({ marked: { ...marked, [lane]: value } });
  take?.unwritten.push({ kind: 'mark', time: latest.time, lane, value });
  writeJournal();
}

export function typeLiveNote(text: string): void {
  useCapture.setState(({ draft }) => ({ draft: text ? { time: draft?.time ?? latest.time, text } : undefined }));
}

export function keepLiveNote(): void {
  const { draft, notes } = useCapture.getState();
  if (!draft?.text.trim()) return;
  useCapture.setState({ draft: undefined, notes: [...notes, draft] });
  take?.unwritten.push({ kind: 'note', ...draft });
  writeJournal();
}

/** Leaves the live source, and opens what was recorded as a case. `reason` is why, if the user did not ask for it. */
export async function endLive(reason?: string): Promise<void> {
  if (!worker || useCapture.getState().stage === 'ending') return;
  // The browser may still be asking for the camera, and that can take for ever.
  if (!take && useCapture.getState().stage !== 'starting')
    return useApp.setState({ dialog: undefined, problem: undefined });
  useCapture.setState({ stage: 'ending' });
  keepLiveNote();
  await steps.add(disconnect);
  const own = take;
  take = undefined;
  await writes.onIdle();
  const progressed = (kept: number): void => useCapture.setState({ kept });
  const summary = own && (await keepRecording(own.id, progressed, own.unwritten).catch(notKept));
  await own?.lock?.release();
  leave();
  useApp.setState({ dialog: undefined });
  if (typeof summary !== 'object') return report(summary ?? `${reason ?? ''} Nothing was recorded.`.trim());
  await reopen(summary);
  if (reason) report(`The recording has ended. ${reason} What came before is kept as "${summary.title}".`);
  else hint('The recording is kept in this browser. For a copy of your own, choose Case, Save the recording.');
}

function leave(): void {
  if (!worker) return;
  feed?.track.stop();
  worker.stop();
  monitor?.stop();
  worker = monitor = feed = undefined;
  void analyser.unfollow();
  useLive.setState({ view: useLive.getInitialState().view });
  if (!useApp.getState().current) useApp.setState({ history: FRESH_CASE.history });
}

function beat(): void {
  writeJournal();
  if (feed && performance.now() - latest.at > SILENT_MS) useCapture.setState({ silent: true });
}

/** Runs the live source on a canvas for as long as that is on the page. Returns how to stop. */
export function showLiveOn(canvas: HTMLCanvasElement): () => void {
  worker = startLiveWorker(report);
  monitor = startMonitorWorker(report);
  const { remote } = monitor;
  const offscreen = canvas.transferControlToOffscreen();
  void remote.attach(transfer(offscreen, [offscreen]), proxy(report));
  void steps.add(async () => {
    const port = await remote[createEndpoint]();
    await worker?.remote.showOn(transfer(port, [port]));
  });
  const listening = new AbortController();
  // A screen that sleeps can take the computer with it. The browser drops this lock whenever the page is hidden.
  let awake: Promise<WakeLockSentinel | undefined> | undefined;
  const stayAwake = (): void => {
    if (!document.hidden) awake = navigator.wakeLock?.request().catch(() => undefined);
  };
  stayAwake();
  document.addEventListener('visibilitychange', stayAwake, listening);
  navigator.mediaDevices?.addEventListener('devicechange', refreshDevices, listening);
  addEventListener('beforeunload', (event) => take && event.preventDefault(), listening);
  const beating = setInterval(beat, BEAT_MS);
  const stops = [
    followHeatStyle((style) => void remote.setStyle(style)),
    useApp.subscribe(({ modelLoading }, before) => {
      if (before.modelLoading && !modelLoading) steps.add(analyseAfresh).catch(report);
    }),
  ];
  void chooseDevice();
  return () => {
    for (const stop of stops) stop();
    clearInterval(beating);
    listening.abort();
    void awake?.then((lock) => lock?.release());
    leave();
  };
}

export async function openLive(): Promise<void> {
  useApp.getState().job?.cancel();
  await closeCase();
  if (useApp.getState().current) return;
  useCapture.setState(useCapture.getInitialState(), true);
  useApp.setState({ dialog: { kind: 'live' } });
}
