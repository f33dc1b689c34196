import { at } from '../case/arrays';
import { messageOf } from '../case/errors';
import type { Grid } from '../case/grid';
import type { Proposals, SlotResult } from '../case/proposals';
import type { FeatureCache, FrameFeatures, FrameReading } from '../case/reading';
import { sleep } from '../case/sleep';
import type { Picture } from '../video/picture';
import type { Recording } from '../video/recording';
import { CaseDecisions } from './case-decisions';
import { isBlack } from './decision';
import { WINDOWS_AT_ONCE, windowFrom } from './detect';
import { type Engine, URGENCY } from './engine';
import type { Network } from './network';
import { type ReadOptions, Sequence } from './sequence';

export interface AnalysisEvents {
  /** Sent a few times a second, with how many frames were analysed in that time. */
  progressed(results: SlotResult[], framesPerSecond: number): void;
  failed(message: string): void;
}

const REPORT_MS = 400;
// How long the screen must have wanted nothing before each lane takes whole-case work. The first lane fills the gaps in
// playback, the next two leave their cores to it, and any more never wait.
const QUIET_MS = [8, 300, 300];

/** One recording under one model: frames for the screen at once, and the whole grid in the gaps. */
export class CaseAnalysis {
  private readonly grid: Grid;
  private readonly onScreen: Sequence;
  private readonly wholeCase: Sequence;
  private readonly reporting: ReturnType<typeof setInterval>;
  private readonly decisions: CaseDecisions;
  private unreported: SlotResult[] = [];
  private unkept: FrameFeatures[] = [];
  private tally = { frames: 0, since: performance.now() };
  private screenRequests = 0;
  private screenQuietSince = 0;
  private sweeping: AbortController | undefined;
  private closed = false;

  constructor(
    private readonly engine: Engine,
    private readonly recording: Recording,
    private readonly proposals: Proposals,
    private readonly events: AnalysisEvents,
    private readonly cache: FeatureCache,
  ) {
    this.grid = proposals.grid;
    this.decisions = new CaseDecisions(recording.table, proposals);
    this.onScreen = new Sequence(recording, this.grid);
    this.wholeCase = new Sequence(recording, this.grid);
    this.reporting = setInterval(() => this.report(), REPORT_MS);
  }

  /** A frame that the player has decoded, with its maps. Closes `picture`. */
  async explain(frame: number, picture: Picture, hurry: boolean): Promise<FrameReading> {
    this.screenRequests++;
    try {
      return await this.run(URGENCY.onScreen, async (network) =>
        this.decisions.forScreen(
          network,
          await this.read(network, this.onScreen, frame, { picture, hurry, withMaps: true }),
        ),
      );
    } finally {
      picture.pixels.close();
      this.screenRequests--;
      this.screenQuietSince = performance.now();
    }
  }

  /** Starts or stops working through the grid frames that have no result yet. */
  setSweeping(on: boolean): void {
    this.sweeping?.abort();
    const sweeping = on ? new AbortController() : undefined;
    this.sweeping = sweeping;
    if (sweeping) void this.sweepAll(sweeping);
  }

  async close(): Promise<void> {
    this.closed = true;
    this.setSweeping(false);
    clearInterval(this.reporting);
    await this.engine.alone(() => {
      for (const part of [this.onScreen, this.wholeCase, this.recording]) part.close();
      this.decisions.dispose();
    });
  }

  private async sweepAll(sweeping: AbortController): Promise<void> {
    const slots = this.grid.frames.keys();
    try {
      await this.recall(sweeping.signal);
      await Promise.all(
        Array.from({ length: this.engine.lanes }, (_, lane) => this.sweep(slots, QUIET_MS[lane] ?? 0, sweeping.signal)),
      );
    } catch (error) {
      if (!sweeping.signal.aborted) this.events.failed(messageOf(error));
      sweeping.abort();
    }
  }

  /** Results from cached features. After quick training the CNN is the same, so the whole case takes seconds. */
  private async recall(signal: AbortSignal): Promise<void> {
    const open = this.grid.frames.filter((_, slot) => !this.proposals.analysis.analysed[slot]);
    for (let first = 0; first < open.length && !signal.aborted; first += WINDOWS_AT_ONCE) {
      const wanted = open.slice(first, first + WINDOWS_AT_ONCE).map((frame) => this.grid.windowOf(frame));
      const cached = new Map(
        (await this.cache.get([...new Set(wanted.flat())])).map((features) => [features.frame, features]),
      );
      const known = wanted.filter((frames) => frames.every((frame) => cached.has(frame)));
      // Features are cached from the start of a case on, so few lie beyond a stretch with none.
      if (known.length === 0) return;
      const windows = known.map((frames) => windowFrom(frames.map((frame) => cached.get(frame) as FrameFeatures)));
      const detections = await this.run(URGENCY.wholeCase, (network) => network.detect(windows));
      for (const [index, detection] of detections.entries()) this.record(at(known, index).at(-1) as number, detection);
    }
  }

  /** Says whether the frame had no result before. */
  private record(frame: number, { scores, present, unfamiliar }: Omit<SlotResult, 'slot'>): boolean {
    const result = { slot: this.grid.slotOf(frame), scores, present, unfamiliar };
    if (this.proposals.analysis.analysed[result.slot]) return false;
    this.proposals.add(result);
    this.unreported.push(result);
    if (this.proposals.share === 1) this.finish();
    return true;
  }

  private async sweep(slots: Iterator<number, undefined>, quietMs: number, signal: AbortSignal): Promise<void> {
    const screenIsBusy = (): boolean => this.screenRequests > 0 || performance.now() - this.screenQuietSince < quietMs;
    while (true) {
      do await sleep(screenIsBusy() ? quietMs : 0);
      while (quietMs > 0 && screenIsBusy());
      let slot = slots.next().value;
      while (slot !== undefined && this.proposals.analysis.analysed[slot]) slot = slots.next().value;
      if (slot === undefined || signal.aborted) return;
      const frame = at(this.grid.frames, slot);
      await this.run(URGENCY.wholeCase, (network) => this.read(network, this.wholeCase, frame, {}));
    }
  }

  private run<Result>(urgency: number, job: (network: Network) => Promise<Result>): Promise<Result> {
    return this.engine.run(urgency, (network) => {
      if (this.closed) throw new Error('The recording was closed.');
      return job(network);
    });
  }

  private async read(network: Network, sequence: Sequence, frame: number, options: ReadOptions): Promise<FrameReading> {
    const { pooled, ...reading } = await sequence.read(network, frame, options);
    this.tally.frames++;
    if (this.grid.has(frame) && !reading.provisional && this.record(frame, reading) && pooled)
      this.unkept.push({ frame, pooled, black: isBlack(reading.scores) });
    return reading;
  }

  private finish(): void {
    this.run(URGENCY.wholeCase, async (network) => {
      for (const result of await this.decisions.finish(network)) this.unreported.push(result);
      this.report();
    }).catch((error: unknown) => this.closed || this.events.failed(messageOf(error)));
  }

  private report(): void {
    // The last results wait for the smoother, so that a complete analysis is never stored without it.
    if (this.proposals.share === 1 && !this.decisions.finished) return;
    const now = performance.now();
    this.events.progressed(this.unreported, (1000 * this.tally.frames) / (now - this.tally.since));
    if (this.unkept.length > 0) void this.cache.keep(this.unkept);
    this.unreported = [];
    this.unkept = [];
    this.tally = { frames: 0, since: now };
  }
}
