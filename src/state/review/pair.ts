/** Two cases side by side. One clock runs along the aligned axis, and each player is kept to it. */
import { proxy, transfer } from 'comlink';
import { create } from 'zustand';
import { type FrameTable, frameAt, timeOf } from '../../case/frame-table';
import { type Alignment, align, timeAt } from '../../review/alignment';
import { type Chronicle, chaptersOf } from '../../review/chronicle';
import type { Source } from '../../video/recording';
import type { PlayerWorker } from '../../workers/player.worker';
import { startPlayerWorker } from '../../workers/start';
import { report, runJob } from '../notices';
import { askForSource, reachSource } from '../reaching';
import { showCover } from '../screens';
import { type CaseSummary, useApp } from '../store';
import { chronicleOfStored } from './archive';
import { chronicleIn } from './moments';

export interface Side {
  id: string;
  title: string;
  chronicle: Chronicle;
  aspect: number;
  source?: Source;
  /** Asks for its recording, if it has one that is not to hand. */
  find?(): void;
}

interface PairState {
  sides: Side[];
  alignment: Alignment;
  /** Seconds along the axis. */
  place: number;
  playing: boolean;
  rate: number;
}

export const usePair = create<PairState>(() => ({
  sides: [],
  alignment: align([]),
  place: 0,
  playing: false,
  rate: 1,
}));

const TICK_MS = 100;
/** A player that is further from the clock than this many real seconds is sent to it. */
const DRIFT_SECONDS = 1;

const players: PlayerWorker[] = [];

export function showPair(other: CaseSummary): Promise<void> {
  useApp.setState({ dialog: undefined });
  return runJob(`Reading ${other.title}`, async ({ signal }) => {
    const source = await reachSource(other);
    const chronicle = await chronicleOfStored(other.id);
    const state = useApp.getState();
    const { current } = state;
    signal.throwIfAborted();
    if (!current) return;
    if (!chronicle) throw new Error(`"${other.title}" cannot be read.`);
    const { width, height, fingerprint } = other.recording;
    const found = (chosen: Source): void =>
      usePair.setState(({ sides }) => ({
        sides: sides.map((side) => (side.id === other.id ? { ...side, source: chosen } : side)),
      }));
    const sides: Side[] = [
      {
        id: current.id,
        title: current.title,
        chronicle: chronicleIn(state, current),
        aspect: current.width / current.height,
        source: current.source.kind === 'none' ? undefined : current.source,
      },
      {
        id: other.id,
        title: other.title,
        chronicle,
        aspect: width / height,
        source: fingerprint ? source : undefined,
        find: fingerprint ? () => askForSource(other, found) : undefined,
      },
    ];
    const unphased = sides.find((side) => chaptersOf(side.chronicle).length === 0);
    if (unphased)
      throw new Error(
        `"${unphased.title}" has no phases to align by yet. Open it and let it be analysed, or label them.`,
      );
    usePair.setState({ sides, alignment: align(sides.map((side) => side.chronicle)), place: 0, playing: false });
    showCover('pair');
  });
}

export function movePair(place: number): void {
  usePair.setState(({ alignment }) => ({ place: Math.max(0, Math.min(alignment.length, place)) }));
}

export function togglePair(): void {
  usePair.setState(({ playing, place, alignment }) => ({
    playing: !playing,
    place: !playing && place >= alignment.length ? 0 : place,
  }));
}

export function movePairByPhase(direction: 1 | -1): void {
  const { alignment, place } = usePair.getState();
  const phase =
    direction > 0
      ? alignment.phases.find(({ start }) => start > place)
      : alignment.phases.findLast(({ start }) => start < place - 1);
  if (phase) movePair(phase.start);
}

/** Runs the clock. Returns how to stop. */
export function runPair(): () => void {
  let before = performance.now();
  const timer = setInterval(() => {
    const { playing, place, rate, alignment } = usePair.getState();
    const now = performance.now();
    if (playing) movePair(place + (rate * (now - before)) / 1000);
    if (playing && place >= alignment.length) usePair.setState({ playing: false });
    before = now;
  }, TICK_MS);
  return () => clearInterval(timer);
}

/** Shows a side's recording on `canvas`, in step with the clock. Returns how to stop. */
export function showSideOn(canvas: HTMLCanvasElement, side: number, source: Source): () => void {
  players[side] ??= startPlayerWorker(report);
  const player = players[side];
  let table: FrameTable | undefined;
  let [shown, isPlaying, isSeeking, isClosed] = [0, false, false, false];
  const follow = async (): Promise<void> => {
    if (!table || isSeeking || isClosed) return;
    const { alignment, place, playing, rate } = usePair.getState();
    const { time, isWaiting } = timeAt(alignment.pieces[side] ?? [], place);
    // A player that has reached its end would start again.
    const shouldPlay = playing && !isWaiting && frameAt(table, time + rate / 2) < table.times.length - 1;
    const frame = frameAt(table, time);
    const isAway =
      time < timeOf(table, shown) - DRIFT_SECONDS * rate || time > timeOf(table, shown + 1) + DRIFT_SECONDS * rate;
    if (shouldPlay === isPlaying && (shouldPlay ? !isAway : frame === shown)) return;
    isSeeking = true;
    // A step pauses, whatever the player was doing.
    void player.step(0);
    void player.setRate(rate);
    void player.seek(frame);
    if (shouldPlay) void player.togglePlaying();
    await player.landed();
    [shown, isPlaying, isSeeking] = [frame, shouldPlay, false];
    if (!shouldPlay) await follow();
  };
  const viewed = ({ frame }: { frame: number }): void => {
    canvas.dataset.frame = String(frame);
    if (isPlaying && !isSeeking) shown = frame;
  };
  const offscreen = canvas.transferControlToOffscreen();
  const resize = (): unknown => player.resize(canvas.clientWidth * devicePixelRatio);
  const sizes = new ResizeObserver(resize);
  void player.attach(transfer(offscreen, [offscreen]));
  player.open(source, proxy({ viewed, failed: report })).then((info) => {
    table = info?.table;
    if (!isClosed) sizes.observe(canvas);
    return follow();
  }, report);
  const unsubscribe = usePair.subscribe(({ rate }, before) => {
    if (rate !== before.rate) void player.setRate(rate);
    void follow();
  });
  return () => {
    isClosed = true;
    unsubscribe();
    sizes.disconnect();
    void player.giveUpOpening();
    void player.close();
  };
}
