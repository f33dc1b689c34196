import * as tf from '@tensorflow/tfjs';
import type { Owned } from '../tensor/owned';
import { replayed } from '../tensor/replay';
import type { InputSpec, Sampler } from '../tensor/sampler';

const LIT_LEVEL = 0.1;
// A pixel is lit if any of its colours is above that level, and so positive here.
const PROBE: InputSpec = { size: 64, mean: [LIT_LEVEL, LIT_LEVEL, LIT_LEVEL], deviation: [1, 1, 1] };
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

export type ContentFinder = Owned & { find(sample: Sampler): Content };

/** Finds the endoscope's image within the black margins, from one picture alone. */
export function contentFinder(): ContentFinder {
  const { size } = PROBE;
  const evenly = tf.fill([1, size], 1 / size);
  const rising = Array.from({ length: size }, (_, line) => (line + 1) / size);
  const falling = rising.toReversed();
  const reachOfLine = tf.tensor2d([falling, falling, rising, rising]);
  const whole = tf.tensor1d([0, 0, 1, 1]);
  const oppositeEdge = tf.tensor1d([1, 1, 0, 0]);
  const direction = tf.tensor1d([-1, -1, 1, 1]);
  const anyColour = tf.ones([3, 1]);
  const litShare = tf.scalar(LIT_SHARE);
  const { run, dispose } = replayed((probe: tf.Tensor3D): [tf.Tensor1D, tf.Tensor1D] => {
    // Products, since tfjs spends a whole workgroup on each result of a reduction.
    const lit = probe.relu().reshape([-1, 3]).matMul(anyColour).step(0).reshape([size, size]);
    const [columns, rows] = [evenly.matMul(lit), lit.matMul(evenly.reshape([size, 1]))].map((shares) =>
      shares.flatten(),
    ) as [tf.Tensor, tf.Tensor];
    const reach = tf.stack([columns, rows, columns, rows]).sub(litShare).step(0).mul(reachOfLine).max(1);
    return [
      reach.clipByValue(LEAST_REACH, 1).mul(direction).add(oppositeEdge),
      reach.max(0, true).step(0) as tf.Tensor1D,
    ];
  });
  const find = (sample: Sampler): Content => {
    const [area, lit] = run(sample(whole, PROBE));
    return { area, lit };
  };
  return { find, dispose };
}
