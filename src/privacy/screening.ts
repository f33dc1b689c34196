/** What is known of a recording's privacy, a block of grid frames at a time. It can be rebuilt, and is nobody's decision. */
import { at, remembered } from '../case/arrays';
import { type FrameTable, frameAt, timeOf } from '../case/frame-table';
import { Grid } from '../case/grid';
import { byStart, gaps, type Interval, outside, union } from '../case/intervals';
import { ABSENT, asRuns, OUTSIDE_LANE, type Run } from '../case/lanes';
import type { Field } from './field';

/** Ten seconds of the grid. */
const BLOCK_SLOTS = 50;
// The way in and out of the port is blurred too, and a doubt of two seconds does not end a span.
const MARGIN_SECONDS = 1;

export interface Block {
  /** For each of its grid frames, the log-odds that the scope is out of the body. */
  scores: Float32Array;
  field: Field;
}

/** It is never changed in place. */
export interface Screening {
  table: FrameTable;
  grid: Grid;
  blocks: readonly (Block | undefined)[];
}

export function newScreening(table: FrameTable): Screening {
  const grid = new Grid(table);
  return { table, grid, blocks: Array(Math.ceil(grid.frames.length / BLOCK_SLOTS)).fill(undefined) };
}

export const withBlock = (screening: Screening, index: number, block: Block): Screening => ({
  ...screening,
  blocks: screening.blocks.with(index, block),
});

export const framesOfBlock = ({ grid }: Screening, index: number): number[] =>
  grid.frames.slice(index * BLOCK_SLOTS, (index + 1) * BLOCK_SLOTS);

export const spanOfBlock = ({ grid, table }: Screening, index: number): Interval => ({
  start: at(grid.frames, index * BLOCK_SLOTS),
  end: grid.frames[(index + 1) * BLOCK_SLOTS] ?? table.times.length,
});

export const screenedShare = ({ blocks }: Screening): number => blocks.filter(Boolean).length / blocks.length;

/** The blocks that must still be screened before these frames can leave: their own, and those on either side. */
export function blocksLacking({ grid, blocks }: Screening, frames: readonly number[]): number[] {
  const own = new Set(frames.map((frame) => Math.floor(grid.slotOf(frame) / BLOCK_SLOTS)));
  return [...blocks.keys()].filter((index) => !blocks[index] && [-1, 0, 1].some((side) => own.has(index + side)));
}

/** The score of the grid frame that speaks for `frame`. What is not screened is as suspect as can be. */
export function scoreAt({ grid, blocks }: Screening, frame: number): number {
  const slot = grid.slotOf(frame);
  return blocks[Math.floor(slot / BLOCK_SLOTS)]?.scores[slot % BLOCK_SLOTS] ?? Infinity;
}

/** A block that shows no rim, being dark or flooded with light, takes a neighbour's. */
export function fieldOfBlock({ blocks }: Screening, index: number): Field | undefined {
  const near = blocks[index] ? [index, index - 1, index + 1].flatMap((each) => blocks[each]?.field ?? []) : [];
  return near.find(({ from }) => from === 'rim') ?? near.find(({ from }) => from === 'bounds') ?? near[0];
}

/** The lane that accepting everything would give. It is silent about what is not screened, and the second beside that. */
export const proposedOutside = remembered((screening: Screening): readonly Run[] => {
  const { table, blocks } = screening;
  const widened = ({ start, end }: Interval): Interval => ({
    start: frameAt(table, timeOf(table, start) - MARGIN_SECONDS),
    end: frameAt(table, timeOf(table, end - 1) + MARGIN_SECONDS) + 1,
  });
  const [seen, unseen]: [Interval[], Interval[]] = [[], []];
  blocks.forEach((block, index) => {
    if (!block) unseen.push(widened(spanOfBlock(screening, index)));
    block?.scores.forEach((score, slot) => {
      if (score <= 0) return;
      const start = at(screening.grid.frames, index * BLOCK_SLOTS + slot);
      seen.push(widened({ start, end: start + 1 }));
    });
  });
  const out = union(seen);
  const inside = outside(gaps(out, table.times.length), union(unseen));
  return [...asRuns(out, OUTSIDE_LANE, 'accepted'), ...asRuns(inside, ABSENT, 'accepted')].sort(byStart);
});
