import { at } from '../case/arrays';

/** Combinations of tools, each by its tools' indices in rising order. */
export type Superclasses = readonly (readonly number[])[];

/** Whether a decision may use later frames. */
export const MODES = ['offline', 'online'] as const;
export type Mode = (typeof MODES)[number];

// FC1 is confident of a tool from here up, and of its absence from as far down.
const CONFIDENT = 0.8;

export const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));

export const combinationOf = (present: readonly (boolean | undefined)[]): number[] =>
  [...present.keys()].filter((tool) => present[tool]);

export function isRare(superclasses: Superclasses, present: readonly boolean[]): boolean {
  const key = `${combinationOf(present)}`;
  return key !== '' && !superclasses.some((superclass) => `${superclass}` === key);
}

/**
 * The tools in a frame: FC2's choice, or with no FC2 those above a half.
 * FC2 cannot name a combination that it never saw, so FC1's stands where it is such a one and confidently differs.
 */
export function decide(superclasses: Superclasses, scores: readonly number[], choice: number | undefined): boolean[] {
  const own = scores.map((score) => score > 0.5);
  if (choice === undefined) return own;
  const chosen = scores.map((_, tool) => at(superclasses, choice).includes(tool));
  const objects = scores.some((score, tool) => (chosen[tool] ? 1 - score : score) >= CONFIDENT);
  return objects && isRare(superclasses, own) ? own : chosen;
}

/** A black picture has scores of exactly 0, and shows no tool whatever came before it. */
export const isBlack = (scores: readonly number[]): boolean => scores.every((score) => score === 0);
