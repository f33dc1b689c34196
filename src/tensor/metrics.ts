import { at } from '../case/arrays';

/** Precision weighted by each gain in recall, with tied scores taken together, as scikit-learn does. */
export function averagePrecision(scores: readonly number[], truth: readonly boolean[]): number {
  const order = scores.map((_, index) => index).sort((a, b) => at(scores, b) - at(scores, a));
  let hits = 0;
  let counted = 0;
  let sum = 0;
  order.forEach((index, rank) => {
    hits += Number(truth[index]);
    if (scores[order[rank + 1] ?? -1] === scores[index]) return;
    sum += ((hits - counted) * hits) / (rank + 1);
    counted = hits;
  });
  return sum / hits;
}

export function f1(said: readonly boolean[], truth: readonly boolean[]): number {
  const hits = said.filter((yes, index) => yes && truth[index]).length;
  return (2 * hits) / (said.filter(Boolean).length + truth.filter(Boolean).length);
}

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
