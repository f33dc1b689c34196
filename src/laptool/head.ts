import type * as tf from '@tensorflow/tfjs';
import { at } from '../case/arrays';
import { type Dense, dense, loadDense } from '../tensor/dense';
import { type GruWeights, gruInput, gruRun, gruStep, loadGru } from '../tensor/gru';
import type { Weights } from '../tensor/weights';

/** Everything after the CNN. The paper's CNN rows have no GRU, and the rows without "LP" no FC2. */
export type Head = { gru?: GruWeights; fc1: Dense; fc2?: Dense };

export function loadHead(weights: Weights): Head {
  return {
    ...(weights.has('gru.weight_ih_l0') && { gru: loadGru(weights, 'gru') }),
    fc1: loadDense(weights, 'fc1'),
    ...(weights.has('fc2.weight') && { fc2: loadDense(weights, 'fc2') }),
  };
}

/** The part of the head that needs no other frame, so it can be cached. [batch, channels] → [batch, width] */
export function project({ gru }: Head, pooled: tf.Tensor2D): tf.Tensor2D {
  return gru ? gruInput(gru, pooled) : pooled.clone();
}

/** Takes in a window's earlier frames, and gives FC1's logits as a function of its last. All are from `project`. */
export function toolLogitsAfter(
  { gru, fc1 }: Head,
  earlier: readonly tf.Tensor2D[],
): (last: tf.Tensor2D) => tf.Tensor2D {
  if (!gru) return (last) => dense(fc1, last);
  const state = gruRun(gru, earlier);
  return (last) => dense(fc1, gruStep(gru, state, last));
}

/** FC1's logits for whole windows. [steps, batch, channels] → [batch, tools] */
export function windowLogits(head: Head, windows: tf.Tensor3D): tf.Tensor2D {
  const [steps, , channels] = windows.shape;
  const projected = project(head, windows.reshape([-1, channels]));
  // tfjs's gradient of a split into one part throws.
  const inputs = steps > 1 ? projected.split<tf.Tensor2D>(steps) : [projected];
  return toolLogitsAfter(head, inputs.slice(0, -1))(at(inputs, steps - 1));
}
