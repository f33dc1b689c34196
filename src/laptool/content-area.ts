import * as tf from '@tensorflow/tfjs';
import type { InputSpec, Sampler } from '../tensor/sampler';

const PROBE: InputSpec = { size: 64, mean: [0, 0, 0], deviation: [1, 1, 1] };
const LIT_LEVEL = 0.1;
// A line that is lit over less than this is margin, perhaps with some burned-in text.
const LIT_SHARE = 0.15;
// A dark scene is not margin: the area always reaches this far from each opposite edge.
const LEAST_REACH = 0.7;

export type Content = {
  /** Left, top, right, bottom, in 0..1 of the displayed picture. */
  area: tf.Tensor1D;
  /** [1]: 0 for a black picture, otherwise 1. */
  lit: tf.Tensor1D;
};

/** Finds the endoscope's image within the black margins, from one picture alone. */
export function contentFinder(): (sample: Sampler) => Content {
  const rising = Array.from({ length: PROBE.size }, (_, line) => (line + 1) / PROBE.size);
  const falling = rising.toReversed();
  const reachOfLine = tf.tensor2d([falling, falling, rising, rising]);
  const whole = tf.tensor1d([0, 0, 1, 1]);
  const oppositeEdge = tf.tensor1d([1, 1, 0, 0]);
  const direction = tf.tensor1d([-1, -1, 1, 1]);
  const [litLevel, litShare] = [tf.scalar(LIT_LEVEL), tf.scalar(LIT_SHARE)];
  return (sample) => {
    const lit = sample(whole, PROBE).max(2).sub(litLevel).step(0);
    const [columns, rows] = [lit.mean(0), lit.mean(1)];
    const reach = tf.stack([columns, rows, columns, rows]).sub(litShare).step(0).mul(reachOfLine).max(1);
    return {
      area: reach.clipByValue(LEAST_REACH, 1).mul(direction).add(oppositeEdge),
      lit: reach.max(0, true).step(0) as tf.Tensor1D,
    };
  };
}
