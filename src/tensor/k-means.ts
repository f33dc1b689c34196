import * as tf from '@tensorflow/tfjs';

const ROUNDS = 15;

/** [points, size] and [centres, size] → [points, centres] */
export function squaredDistances(points: tf.Tensor2D, centres: tf.Tensor2D): tf.Tensor2D {
  const lengths = points.square().sum(1, true).add(centres.square().sum(1));
  return lengths.sub(points.matMul(centres, false, true).mul(2)).relu() as tf.Tensor2D;
}

/** Lloyd's method, from the points at `seeds`. A centre that loses all its points stays where it was. */
export function kMeans(points: tf.Tensor2D, seeds: number[]): tf.Tensor2D {
  let centres = tf.tidy(() => points.gather(seeds));
  for (let round = 0; round < ROUNDS && seeds.length > 1; round++) {
    const before = centres;
    centres = tf.tidy(() => {
      const members = tf.oneHot(squaredDistances(points, before).argMin(1), seeds.length).toFloat().transpose();
      const counts = members.sum(1, true);
      const kept = before.mul(counts.step(0).neg().add(1));
      return members.matMul(points).add(kept).div<tf.Tensor2D>(counts.maximum(1));
    });
    before.dispose();
  }
  if (seeds.length > 1) return centres;
  centres.dispose();
  return points.mean(0, true);
}
