/** The paper's post-processing: two GRU layers over a video's decisions, a step a second. */
import * as tf from '@tensorflow/tfjs';
import { at, countWhile } from '../case/arrays';
import { type Dense, dense, loadDense } from '../tensor/dense';
import { type GruWeights, gruInput, gruStep, loadGru } from '../tensor/gru';
import type { Prediction } from '../tensor/metrics';
import type { Weights } from '../tensor/weights';
import { isBlack, type Mode } from './decision';

export const SMOOTHER_UNITS = [128, 32];
/** Steps go in chunks of this many, and a chunk sees the chunks beside it. So any part of a case can be smoothed alone. */
export const CHUNK = 16;
export const MAX_LOGIT = 8;
const LEAST_LOGIT = 0.1;
// A tool seen this surely for this many steps running is a real event, however short or out of place.
const SURE = { score: 0.85, steps: 3 };

/** What the detector said at a moment. */
export interface Step extends Prediction {
  time: number;
}

/** Each layer has a GRU that runs forwards and, offline, one that runs backwards. It covers the model's first tools. */
export type Smoother = { layers: GruWeights[][]; out: Dense };

export const directionsOf = (mode: Mode): string[] => (mode === 'online' ? [''] : ['', '_reverse']);

/** How many steps it looks at to decide a chunk. */
export const viewOf = ({ layers }: Smoother): number => (1 + at(layers, 0).length) * CHUNK;

export function loadSmoother(weights: Weights, mode: Mode): Smoother | undefined {
  if (!weights.has(`${mode}.out.weight`)) return undefined;
  return {
    layers: SMOOTHER_UNITS.map((_, layer) =>
      directionsOf(mode).map((suffix) => loadGru(weights, `${mode}.gru${layer}`, suffix)),
    ),
    out: loadDense(weights, `${mode}.out`),
  };
}

/** A decision as a sign, with its confidence's logit as the size. */
export function evidenceOf(score: number, present: boolean | undefined): number {
  const sign = present ? 1 : -1;
  return sign * Math.min(MAX_LOGIT, Math.max(LEAST_LOGIT, sign * Math.log(score / (1 - score))));
}

/** Each tool's evidence, and then the time since the step before. */
export function inputOf({ scores, present, time }: Step, before: Step | undefined, tools: number): number[] {
  const evidence = scores.slice(0, tools).map((score, tool) => evidenceOf(score, present[tool]) / (MAX_LOGIT / 2));
  return [...evidence, Math.min(2, Math.log2(Math.max(1, time - (before?.time ?? time))) / 2)];
}

/**
 * [steps, batch, tools + 1] → logits, [steps × batch, tools]. The last layer sees the input too, so the GRUs learn only
 * what to change. Online, it can go on from each layer's state after an earlier call.
 */
export function smootherLogits(
  { layers, out }: Smoother,
  inputs: tf.Tensor3D,
  from: readonly tf.Tensor2D[] = [],
): { logits: tf.Tensor2D; states: tf.Tensor2D[] } {
  const [steps, , width] = inputs.shape;
  const flat = inputs.reshape<tf.Tensor2D>([-1, width]);
  const states: tf.Tensor2D[] = [];
  const hidden = layers.reduce((below, directions, layer) => {
    const outputs = directions.map((gru, backwards) => {
      const projected = gruInput(gru, below).split<tf.Tensor2D>(steps);
      let state = from[layer] ?? tf.zeros<tf.Rank.R2>([1, gru.state.shape[0]]);
      const each = (backwards ? projected.reverse() : projected).map((input) => {
        const before = state;
        state = tf.tidy(() => gruStep(gru, before, input));
        return state;
      });
      states[layer] = state;
      return tf.concat(backwards ? each.reverse() : each);
    });
    return tf.concat(outputs, 1);
  }, flat);
  return { logits: dense(out, tf.concat([hidden, flat], 1)), states };
}

/** The decision for `steps[index]` from its logits. Tools that the smoother does not cover keep their own. */
export function settle(logits: ArrayLike<number>, steps: readonly Step[], index: number): boolean[] {
  const { scores, present } = at(steps, index);
  const sureRun = (tool: number, direction: number): number => {
    let run = 0;
    while (run < SURE.steps && (steps[index + direction * run]?.scores[tool] ?? 0) >= SURE.score) run++;
    return run;
  };
  return present.map((own, tool) => {
    if (tool >= logits.length || isBlack(scores)) return own;
    return at(logits, tool) > 0 || (own && sureRun(tool, -1) + sureRun(tool, 1) > SURE.steps);
  });
}

const CHUNKS_AT_ONCE = 256;

/** The decisions for a whole sequence. Beyond its ends the input is zero: no evidence either way. */
export async function smoothAll(smoother: Smoother | undefined, steps: readonly Step[]): Promise<boolean[][]> {
  if (!smoother || steps.length === 1) return steps.map(({ present }) => [...present]);
  const tools = smoother.out.bias.size;
  const isOnline = at(smoother.layers, 0).length === 1;
  const length = viewOf(smoother);
  const decisions: boolean[][] = [];
  while (decisions.length < steps.length) {
    const first = decisions.length;
    const count = Math.min(steps.length - first, CHUNK * CHUNKS_AT_ONCE);
    const chunks = Math.ceil(count / CHUNK);
    const values = new Float32Array(length * chunks * (tools + 1));
    for (let row = 0; row < length * chunks; row++) {
      const index = first + ((row % chunks) - 1) * CHUNK + Math.floor(row / chunks);
      if (steps[index]) values.set(inputOf(at(steps, index), steps[index - 1], tools), row * (tools + 1));
    }
    const result = tf.tidy(() => smootherLogits(smoother, tf.tensor3d(values, [length, chunks, tools + 1])).logits);
    const logits = await result.data().finally(() => result.dispose());
    for (let offset = 0; offset < count; offset++) {
      const row = (CHUNK + (offset % CHUNK)) * chunks + Math.floor(offset / CHUNK);
      const index = first + offset;
      const from = Math.max(0, index - SURE.steps);
      const seen = steps.slice(from, index + 1 + (isOnline ? 0 : SURE.steps));
      decisions.push(settle(logits.subarray(row * tools, (row + 1) * tools), seen, index - from));
    }
  }
  return decisions;
}

/**
 * Any frame's decision, from those `smoothed` at the frames `seconds`. Between two that differ the frame has its own say,
 * which keeps edges as exact as the detector's.
 */
export function spread(
  own: Prediction,
  frame: number,
  seconds: readonly number[],
  smoothed: readonly boolean[][],
): boolean[] {
  const index = countWhile(seconds, (second) => second <= frame) - 1;
  const [before, after] = [at(smoothed, index), smoothed[index + 1]];
  if (seconds[index] === frame) return before;
  const agreed = (tool: number): boolean => !isBlack(own.scores) && before[tool] === after?.[tool];
  return own.present.map((present, tool) => (agreed(tool) ? at(before, tool) : present));
}
