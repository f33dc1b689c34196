import { at, countWhile, remembered } from './arrays';
import type { Interval } from './intervals';

/** When each frame appears, in seconds from frame 0, and when the last one ends. A frame is an index into it. */
export interface FrameTable {
  times: Float64Array;
  duration: number;
}

/** A day at 60 fps. */
export const MAX_FRAMES = 5_184_000;

// Timestamps are fractions, and sums of them miss whole seconds by rounding.
const SLACK = 1e-6;

export function steadyTable(frames: number, rate: number): FrameTable {
  return { times: Float64Array.from({ length: frames }, (_, frame) => frame / rate), duration: frames / rate };
}

/** The frame on show at `time`. */
export function frameAt({ times }: FrameTable, time: number): number {
  return Math.max(0, countWhile(times, (start) => start <= time + SLACK) - 1);
}

/** When a frame appears. One past the last frame, as an interval's end can be, it is the duration. */
export function timeOf({ times, duration }: FrameTable, frame: number): number {
  return times[frame] ?? duration;
}

/** The first frame at or after each multiple of `spacing` seconds, each frame once. */
export function framesEvery({ times }: FrameTable, spacing: number): number[] {
  const frames: number[] = [];
  let lastSlot = -1;
  for (let frame = 0; frame < times.length; frame++) {
    const slot = Math.floor((at(times, frame) + SLACK) / spacing);
    if (slot > lastSlot) frames.push(frame);
    lastSlot = slot;
  }
  return frames;
}

/** Tables laid end to end. */
export function joinTables(tables: readonly FrameTable[]): FrameTable {
  const times = new Float64Array(tables.reduce((frames, table) => frames + table.times.length, 0));
  let frames = 0;
  let duration = 0;
  for (const table of tables) {
    for (const time of table.times) times[frames++] = duration + time;
    duration += table.duration;
  }
  return { times, duration };
}

/** Frames 0, `every`, 2 × `every`… or, without it, the first frame at or after each whole second. */
export function chooseFrames(table: FrameTable, every?: number): number[] {
  return every
    ? Array.from({ length: Math.ceil(table.times.length / every) }, (_, line) => line * every)
    : framesEvery(table, 1);
}

/** The edge between frames that is nearest to `time`: from 0 to the number of frames. Flooring would misplace rounded times. */
export function nearestEdge(table: FrameTable, time: number): number {
  const frame = frameAt(table, time);
  return time - timeOf(table, frame) + SLACK > timeOf(table, frame + 1) - time ? frame + 1 : frame;
}

export function secondsCovered(table: FrameTable, spans: readonly Interval[]): number {
  return spans.reduce((sum, { start, end }) => sum + timeOf(table, end) - timeOf(table, start), 0);
}

/** For each second, the frame that speaks for it: its first or, if it has none, the one still on show. */
export const secondFrames = remembered((table: FrameTable): number[] =>
  Array.from(
    { length: Math.max(Math.ceil(table.duration - SLACK), secondOf(table, table.times.length - 1) + 1) },
    (_, second) => {
      const next = countWhile(table.times, (time) => time + SLACK < second);
      return next < table.times.length && secondOf(table, next) === second ? next : next - 1;
    },
  ),
);

export const secondOf = (table: FrameTable, frame: number): number => Math.floor(timeOf(table, frame) + SLACK);

/** The frames that seconds `[start, end)` speak for. A frame that lasts several belongs to its first. */
export function framesOfSeconds({ times }: FrameTable, { start, end }: Interval): Interval {
  const edge = (second: number): number => countWhile(times, (time) => time + SLACK < second);
  return { start: edge(start), end: edge(end) };
}
