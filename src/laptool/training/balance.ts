/** The paper's label power-set, and its under-sampling. */
import { at, grouped, remembered, sampleOf } from '../../case/arrays';
import type { Truth } from '../../tensor/metrics';
import { combinationOf } from '../decision';

const COVERAGE = 0.995;

export interface Combination<Item> {
  tools: number[];
  frames: number;
  /** What under-sampling leaves of it. Nothing, if it is too rare to be a superclass. */
  kept: Item[];
}

export interface Balanced<Item> {
  /** Commonest first. */
  combinations: Combination<Item>[];
  superclasses: Combination<Item>[];
  /** The uniform count. A superclass with fewer frames repeats them. */
  each: number;
}

const keyOf = remembered((truth: Truth): string => `${combinationOf(truth)}`);

/** The superclasses are the commonest combinations that together cover 99.5%. Each keeps `most` frames at most. */
export function balance<Item extends { truth: Truth }>(
  items: readonly Item[],
  most: number,
  random: () => number,
): Balanced<Item> {
  const groups = [...grouped(items, ({ truth }) => keyOf(truth)).values()].sort((a, b) => b.length - a.length);
  const each = Math.min(most, groups[0]?.length ?? 0);
  let covered = 0;
  const combinations = groups.map((members) => {
    const kept = covered < COVERAGE * items.length ? sampleOf(members, each, random) : [];
    covered += members.length;
    return { tools: combinationOf(at(members, 0).truth), frames: members.length, kept };
  });
  return { combinations, superclasses: combinations.filter(({ kept }) => kept.length > 0), each };
}

/** Any superclass with equal odds, and any of its frames. */
export function drawBalanced<Item>({ superclasses }: Balanced<Item>, random: () => number): Item {
  const { kept } = at(superclasses, Math.floor(random() * superclasses.length));
  return at(kept, Math.floor(random() * kept.length));
}
