import type * as tf from '@tensorflow/tfjs';

/** A square of `size` pixels. Each channel, in 0..1, has `mean` taken off and is divided by `deviation`. */
export interface InputSpec {
  size: number;
  mean: readonly [number, number, number];
  deviation: readonly [number, number, number];
}

/**
 * Squeezes `area` (left, top, right, bottom, in 0..1 of the displayed picture) into [size, size, 3].
 * Each output pixel is the mean of four evenly spread ones.
 */
export type Sampler = (area: tf.Tensor1D, input: InputSpec) => tf.Tensor3D;

/** In pixels. It sends a tap that lies on a pixel's edge the same way in 32-bit and 64-bit floats. */
export const TAP_NUDGE = 1e-3;
