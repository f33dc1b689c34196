/** What a model knows of the pictures that it was trained on, to tell when a recording is unlike them. */
import * as tf from '@tensorflow/tfjs';
import type { Weights } from '../tensor/weights';

export type Ground = {
  /** Orthonormal columns that span the centres of the training features. [channels, directions] */
  basis: tf.Tensor2D;
  /** The strangeness that one held-out picture in twenty is above. */
  limit: tf.Tensor1D;
};

export function loadGround(weights: Weights): Ground | undefined {
  return weights.has('ground.basis')
    ? { basis: weights.fixed('ground.basis'), limit: weights.fixed('ground.limit') }
    : undefined;
}

/** How much of each picture's features lies outside the basis. [batch, channels] → [batch] */
export function strangeness(basis: tf.Tensor2D, pooled: tf.Tensor2D): tf.Tensor1D {
  return tf.sub(pooled.square().sum(1), pooled.matMul(basis).square().sum(1));
}
