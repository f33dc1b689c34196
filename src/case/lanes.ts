import { remembered } from './arrays';
import { type Interval, over } from './intervals';

/** How a decision came about: a proposal accepted, set by a person, read from a file, or chosen in a comparison. */
export const ORIGINS = ['accepted', 'set', 'imported', 'settled'] as const;
export type Origin = (typeof ORIGINS)[number];

/** A decision about some frames. Frames of a lane with no run are unreviewed, which is not the same as absent. */
export interface Run extends Interval {
  /** A label's id, or `ABSENT`. */
  value: string;
  origin: Origin;
}

export const ABSENT = '';

// A tool's lane has its label's id. Phases share a lane, which is what makes them exclusive.
export const PHASE_LANE = '#phase';
export const UNSURE_LANE = '#unsure';
/** Where a person's scene graph stands, even an empty one, in place of the proposed one. */
export const GRAPH_LANE = '#graph';
/** Where the scope is out of the body. It is the case's, and so is in no label set, nor in anything made from one. */
export const OUTSIDE_LANE = '#outside';

/** One person's decisions, by lane. */
export type Lanes = Readonly<Record<string, readonly Run[]>>;

const NO_RUNS: readonly Run[] = [];

export function runsOf(lanes: Lanes, lane: string): readonly Run[] {
  return (Object.hasOwn(lanes, lane) && lanes[lane]) || NO_RUNS;
}

export const present = remembered((runs: readonly Run[]): readonly Run[] =>
  runs.filter(({ value }) => value !== ABSENT),
);

export function asRuns(spans: readonly Interval[], value: string, origin: Origin): Run[] {
  return spans.map(({ start, end }) => ({ start, end, value, origin }));
}

/** `top` laid over `base`, trimming it. A new run joins a like one that it touches; splits elsewhere stay. */
export function overlay(base: readonly Run[], top: readonly Run[]): Run[] {
  const isNew = new Set(top);
  const runs: Run[] = [];
  let afterNew = false;
  for (const run of over(base, top)) {
    const last = runs.at(-1);
    const joins =
      last?.end === run.start && last.value === run.value && last.origin === run.origin && (afterNew || isNew.has(run));
    if (joins) runs[runs.length - 1] = { ...last, end: run.end };
    else runs.push(run);
    afterNew = isNew.has(run);
  }
  return runs;
}
