import { at } from '../case/arrays';
import { type FrameTable, frameAt } from '../case/frame-table';
import { GRID_SPACING, type Grid } from '../case/grid';

/** Seconds. A map is never drawn on a frame farther than this from its own. */
export const MAP_REACH = GRID_SPACING + 1e-6;
const FAST_PICTURES_PER_SECOND = 33;

/** The frame to show after `last`: the next one or, at speed, a later one, and on the grid where possible. */
export function frameAfter(table: FrameTable, grid: Grid, last: number, rate: number): number {
  const leap = rate > 1 ? frameAt(table, at(table.times, last) + rate / FAST_PICTURES_PER_SECOND) : last;
  const frame = Math.max(last + 1, leap);
  const gridFrame = at(grid.frames, grid.slotOf(frame));
  return gridFrame > last ? gridFrame : frame;
}

/**
 * Which waiting frame to analyse, of those that can be done before they are due. Grid frames go first, since every
 * later window needs them. So under load, analysis thins from every frame to the grid, and then to fewer.
 */
export function nextToAnalyse(
  waiting: readonly number[],
  grid: Grid,
  inTime: (frame: number) => boolean,
): number | undefined {
  const reachable = waiting.filter(inTime);
  return reachable.find((frame) => grid.has(frame)) ?? reachable[0];
}

/** What `find` gives for the frame nearest to `frame`, within a map's reach. */
export function nearest<Found>(
  { times }: FrameTable,
  frame: number,
  find: (frame: number) => Found | undefined,
): Found | undefined {
  const inReach = (other: number): boolean => Math.abs((times[other] ?? Infinity) - at(times, frame)) <= MAP_REACH;
  for (let gap = 0; ; gap++) {
    const near = [frame - gap, frame + gap].filter(inReach);
    const found = near.map(find).find((value) => value !== undefined);
    if (found !== undefined || near.length === 0) return found;
  }
}
