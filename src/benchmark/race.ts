/** Ways of doing the same work, timed in turns. */

import { at } from '../case/arrays';
import { median } from '../case/numbers';
import { sleep } from '../case/sleep';
import { type Row, spread } from './table';

/** Does the work once, and gives its result. */
export type Contender = () => Promise<ArrayLike<number>>;

export interface Rules {
  rounds: number;
  /** Untimed rounds first, for compilers. */
  warmUps: number;
  /** How far a result may lie from the first contender's, as a share of the largest, or of 1. */
  tolerance: number;
  /** How many pictures or frames a time is shared among. */
  each?: number;
  /** Quick work is repeated for about this long in each turn, since browsers' clocks are coarse. */
  turnMs?: number;
  progressed?(share: number): void;
}

// A peer's idle threads spin for a while, which must not count against the next.
const REST_MS = 60;

/** Milliseconds in each round, by contender. Throws if their results differ. */
export async function race(contenders: Record<string, Contender>, rules: Rules): Promise<Record<string, number[]>> {
  const { rounds, warmUps, tolerance, each = 1, turnMs = 0 } = rules;
  const times = Object.fromEntries(Object.keys(contenders).map((name) => [name, [] as number[]]));
  for (let round = -warmUps; round < rounds; round++) {
    let expected: number[] | undefined;
    for (const [name, run] of Object.entries(contenders)) {
      await sleep(REST_MS);
      const started = performance.now();
      let [result, repeats] = [await run(), 1];
      for (; performance.now() - started < turnMs; repeats++) result = await run();
      if (round >= 0) times[name]?.push((performance.now() - started) / repeats / each);
      expected ??= Array.from(result);
      const scale = expected.reduce((most, value) => Math.max(most, Math.abs(value)), 1);
      const gap = expected.reduce(
        (most, value, place) => Math.max(most, Math.abs(value - (result[place] ?? Number.NaN))),
        0,
      );
      if (!(gap <= tolerance * scale) || expected.length === 0)
        throw new Error(`The result of ${name} is off by ${gap}.`);
    }
    rules.progressed?.((round + warmUps + 1) / (rounds + warmUps));
  }
  return times;
}

/** The times, and how the first contender stands against the fastest of the others. */
export function standings(times: Record<string, number[]>): Row {
  const [ours, ...peers] = Object.entries(times).map(([name, each]) => ({ name, time: median(each) }));
  const best = at(
    peers.toSorted((a, b) => a.time - b.time),
    0,
  );
  const ratio = best.time / (ours?.time ?? Number.NaN);
  return {
    ...Object.fromEntries(
      Object.entries(times).map(([name, each]) => [name, spread(each, median(each) < 100 ? 1 : 0)]),
    ),
    Verdict:
      ratio >= 1
        ? `${ratio.toFixed(1)}× as fast as ${best.name}`
        : `**${best.name} is ${(1 / ratio).toFixed(1)}× faster**`,
  };
}
