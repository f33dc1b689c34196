import { at } from '../../case/arrays';
import { matrixOf, vectorOf } from '../../tensor/dense';
import type { Truth } from '../../tensor/metrics';
import { named, type Tensors } from '../../tensor/weights';
import { sigmoid } from '../decision';

const ROUNDS = 40;
// A pull towards leaving things as they are, worth a few doubtful frames. It tames tools that are seldom seen.
const PRIOR = 3;

/**
 * Platt scaling, folded into FC1: a shift for each tool and one slope, by Newton's method on each in turn.
 * Frames that were trained on look surer than they are, so for them `mostSlope` is 1.
 */
export function calibrated(
  tensors: Tensors,
  frames: readonly { logits: readonly number[]; truth: Truth; weight?: number }[],
  mostSlope: number,
): Tensors {
  const [matrix, bias] = [named(tensors, 'fc1.weight'), named(tensors, 'fc1.bias')];
  const [tools = 0, width = 0] = matrix.shape;
  const points = Array.from({ length: tools }, (_, tool) => {
    const known = frames.flatMap(({ logits, truth, weight = 1 }) =>
      truth[tool] === undefined ? [] : [{ tool, weight, logit: at(logits, tool), target: Number(truth[tool]) }],
    );
    // Where a tool is never there, or always, its prevalence elsewhere is anybody's guess.
    return new Set(known.map(({ target }) => target)).size === 2 ? known : [];
  });
  const shifts = Array<number>(tools).fill(0);
  let slope = 1;
  const newton = (
    over: (typeof points)[number],
    factorOf: (logit: number) => number,
    offset: number,
    most: number,
  ): number => {
    let [gradient, curvature] = [PRIOR * offset, PRIOR];
    for (const { tool, weight, logit, target } of over) {
      const score = sigmoid(slope * logit + at(shifts, tool));
      gradient += weight * (score - target) * factorOf(logit);
      curvature += weight * score * (1 - score) * factorOf(logit) ** 2;
    }
    return Math.max(-most, Math.min(most, gradient / curvature));
  };
  const all = points.flat();
  for (let round = 0; round < ROUNDS; round++) {
    for (const [tool, own] of points.entries())
      shifts[tool] = at(shifts, tool) - newton(own, () => 1, at(shifts, tool), 0.5);
    slope = Math.max(0.1, Math.min(mostSlope, slope - newton(all, (logit) => logit, slope - 1, 0.1)));
  }
  return new Map([
    ['fc1.weight', matrixOf(tools, width, (tool, column) => slope * at(matrix.values, tool * width + column))],
    ['fc1.bias', vectorOf(tools, (tool) => slope * at(bias.values, tool) + at(shifts, tool))],
  ]);
}
