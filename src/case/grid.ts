import { at, countWhile } from './arrays';
import { type FrameTable, framesEvery } from './frame-table';

/** Seconds: the paper's 5 frames at 25 fps. */
export const GRID_SPACING = 0.2;
/** Frames in the GRU's window, the current one included. */
export const WINDOW_LENGTH = 5;
const MEMORY_SECONDS = 1 + 1e-6;

/** The fixed frames from which every window is made, so that no result depends on how a frame was reached. */
export class Grid {
  readonly frames: readonly number[];

  constructor(private readonly table: FrameTable) {
    this.frames = framesEvery(table, GRID_SPACING);
  }

  /** The position in `frames` of the last grid frame at or before `frame`. */
  slotOf(frame: number): number {
    return countWhile(this.frames, (gridFrame) => gridFrame <= frame) - 1;
  }

  has(frame: number): boolean {
    return this.frames[this.slotOf(frame)] === frame;
  }

  windowOf(frame: number): number[] {
    return [...fillWindow(this.before(frame), frame), frame];
  }

  /** Up to four grid frames before `frame` and within a second of it, oldest first. */
  before(frame: number): number[] {
    const end = this.slotOf(frame - 1) + 1;
    const since = at(this.table.times, frame) - MEMORY_SECONDS;
    return this.frames
      .slice(Math.max(0, end - (WINDOW_LENGTH - 1)), end)
      .filter((earlier) => at(this.table.times, earlier) >= since);
  }
}

/** The four steps before `current`. Missing ones repeat the oldest that there is, or else `current`. */
export function fillWindow<Step>(earlier: readonly Step[], current: Step): Step[] {
  return [...Array<Step>(WINDOW_LENGTH - 1 - earlier.length).fill(earlier[0] ?? current), ...earlier];
}
