import { at, countWhile } from '../case/arrays';
import { chooseFrames, type FrameTable, timeOf } from '../case/frame-table';
import type { Proposals, SlotResult } from '../case/proposals';
import type { FrameReading } from '../case/reading';
import { isBlack, isRare } from './decision';
import { LiveSmoother } from './live-smoother';
import type { Network } from './network';
import { type Step, spread } from './smoother';

/** Puts a case's results through the smoother: online while it is being analysed, and offline once that is finished. */
export class CaseDecisions {
  private readonly seconds: number[];
  private readonly live = new LiveSmoother((index) => this.stepAt(index));
  /** Whether `proposals` holds the offline decisions. They are stored only in that state, if complete. */
  finished: boolean;

  constructor(
    private readonly table: FrameTable,
    private readonly proposals: Proposals,
  ) {
    this.seconds = chooseFrames(table);
    this.finished = proposals.share === 1;
  }

  /** What to show for a frame. After the analysis, that is what the timeline shows. */
  async forScreen(network: Network, reading: FrameReading): Promise<FrameReading> {
    if (isBlack(reading.scores)) return reading;
    const index = countWhile(this.seconds, (frame) => frame < reading.frame);
    const { present, afresh } =
      this.finished && network.smoothers.offline
        ? { ...this.proposals.resultAt(this.proposals.grid.slotOf(reading.frame)), afresh: false }
        : await this.live.decide(network.smoothers.online, index, {
            ...reading,
            time: timeOf(this.table, reading.frame),
          });
    return { ...reading, present, afresh, rare: isRare(network.superclasses, present) };
  }

  /** Rewrites the proposals offline, and returns those that changed. */
  async finish(network: Network): Promise<SlotResult[]> {
    const { proposals, seconds } = this;
    const smoothed = await network.smooth(
      'offline',
      seconds.map((_, index) => this.stepAt(index) as Step),
    );
    const changed = proposals.grid.frames.flatMap((frame, slot) => {
      const result = proposals.resultAt(slot);
      const present = spread(result, frame, seconds, smoothed);
      return present.every((value, tool) => value === at(result.present, tool)) ? [] : [{ ...result, present }];
    });
    for (const result of changed) proposals.add(result);
    this.finished = true;
    return changed;
  }

  dispose(): void {
    this.live.dispose();
  }

  private stepAt(index: number): Step | undefined {
    const frame = this.seconds[index];
    if (frame === undefined) return undefined;
    const slot = this.proposals.grid.slotOf(frame);
    return this.proposals.analysis.analysed[slot]
      ? { ...this.proposals.resultAt(slot), time: timeOf(this.table, frame) }
      : undefined;
  }
}
