import { at } from '../case/arrays';
import { type FrameTable, frameAt } from '../case/frame-table';
import { GRID_SPACING, type Grid } from '../case/grid';

/** Seconds. A map is never drawn on a frame farther than this from its own. */
const MAP_REACH = GRID_SPACING + 1e-6;
const FAST_PICTURES_PER_SECOND = 33;

/** The frame to show after `last`: the next one or, at speed, a later one, and on the grid where possible. */
export function frameAfter(table: FrameTable, grid: Grid, last: number, rate: number): number {
  const leap = rate > 1 ? frameAt(table, at(table.times, last) + rate / FAST_PICTURES_PER_SECOND) : last;
  const frame = Math.max(last + 1, leap);
  const gridFrame = at(grid.frames, grid.slotOf(frame));
  return gridFrame > last ? gridFrame : frame;
}

/** How hard the model is pressed, in seconds of the recording. */
export interface Load {
  now: number;
  /** How much of the recording plays while one frame is analysed. */
  cost: number;
  underWay: number;
}

/**
 * Which waiting frame to analyse. Grid frames go first, since every later window needs them, and the rest only if they
 * will be ready in time. So under load, analysis thins from every frame to the grid, and then to fewer.
 */
export function nextToAnalyse(
  { times }: FrameTable,
  grid: Grid,
  waiting: readonly number[],
  load: Load,
): number | undefined {
  const { now, cost, underWay } = load;
  const inTime = (frame: number): boolean => at(times, frame) >= now + cost * (underWay + 1);
  const onGrid = waiting.filter((frame) => grid.has(frame));
  if (cost <= GRID_SPACING / 2) return onGrid[0] ?? waiting.find(inTime);
  if (cost <= GRID_SPACING) return onGrid[0];
  return onGrid.find(inTime) ?? (underWay === 0 ? onGrid.at(-1) : undefined);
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
