/** Offline smoothing: the likeliest run of phases, given each second's probabilities and how phases follow each other. */
import { z } from 'zod';
import { at } from '../case/arrays';

export const chapteringSchema = z.object({
  /** `changes[a][b]` is the log of the chance that a second of phase a is followed by one of b. */
  changes: z.array(z.array(z.number())),
  /** Neighbouring seconds share most of their window, so each counts as this much of an observation. */
  weight: z.number().positive(),
  /** A backward window knows of a change only after it, so each second is judged by the one this many later. */
  lag: z.int().nonnegative().max(600),
});
export type Chaptering = z.infer<typeof chapteringSchema>;

// No second can rule a phase out, nor any change be impossible.
const LEAST_PROBABILITY = 0.003;
const UNSEEN_CHANGE = 0.02;

export const likeliest = (values: ArrayLike<number>): number => {
  let best = 0;
  for (let index = 1; index < values.length; index++)
    if ((values[index] as number) > (values[best] as number)) best = index;
  return best;
};

/** From each operation's phases by their place, a second at a time, with −1 where there is no label. */
export function changesIn(operations: readonly (readonly number[])[], phases: number): number[][] {
  const counts = Array.from({ length: phases }, (_, from) =>
    Array.from({ length: phases }, (_, to): number => (from === to ? 1 : UNSEEN_CHANGE)),
  );
  for (const labels of operations) {
    const known = labels.filter((phase) => phase >= 0);
    for (let second = 1; second < known.length; second++)
      (at(counts, at(known, second - 1))[at(known, second)] as number)++;
  }
  return counts.map((row) => row.map((count) => Math.log(count / row.reduce((sum, each) => sum + each))));
}

/** Viterbi's path. Any phase can be the first, and a second with no probabilities gets −1. */
export function chaptersOf(
  { changes, weight, lag }: Chaptering,
  probabilities: readonly (Float32Array | undefined)[],
): Int16Array {
  const phases = changes.length;
  const known = [...probabilities.keys()].filter((second) => probabilities[second]);
  const cameFrom = new Uint8Array(known.length * phases);
  let [scores, next] = [new Float64Array(phases), new Float64Array(phases)];
  for (let step = 0; step < known.length; step++) {
    const evidence = probabilities[at(known, Math.min(step + lag, known.length - 1))] as Float32Array;
    // Across a gap, the phase may have changed any number of times.
    const gap = step > 0 ? at(known, step) - at(known, step - 1) : Infinity;
    for (let to = 0; to < phases; to++) {
      let best = -Infinity;
      for (let from = 0; from < phases; from++) {
        const change = (changes[from] as number[])[to] as number;
        const score = (scores[from] as number) + (gap > 1 ? Math.min(0, change + Math.log(gap)) : change);
        if (score > best) cameFrom[step * phases + to] = from;
        best = Math.max(best, score);
      }
      next[to] = best + weight * Math.log(LEAST_PROBABILITY + (evidence[to] as number));
    }
    [scores, next] = [next, scores];
  }
  const path = new Int16Array(probabilities.length).fill(-1);
  for (let step = known.length - 1, phase = likeliest(scores); step >= 0; step--) {
    path[at(known, step)] = phase;
    phase = at(cameFrom, step * phases + phase);
  }
  return path;
}
