/** Kernels that only move values. tfjs's copy a whole tensor to clone or split it, and tile one element at a time. */
import * as tf from '@tensorflow/tfjs';
import type { OwnKernel } from '../kernel-set';
import { addressOf, memory, output } from './heap';

function copy(to: number, from: number, floats: number): void {
  new Uint8Array(memory().buffer).copyWithin(to, from, from + 4 * floats);
}

export const COPIES: Record<string, OwnKernel<{ x: tf.TensorInfo }>> = {
  [tf.Identity]: ({ x: { dataId, shape, dtype } }) => {
    tf.backend().incRef(dataId);
    return { dataId, shape, dtype };
  },

  [tf.SplitV]: ({ x }, { numOrSizeSplits: parts, axis }: tf.SplitVAttrs, stock) => {
    if (x.dtype !== 'float32' || axis !== 0 || typeof parts !== 'number') return stock();
    const shape = x.shape.map((size, index) => (index ? size : size / parts));
    const size = tf.util.sizeFromShape(shape);
    return Array.from({ length: parts }, (_, part) =>
      output(shape, (to) => copy(to, addressOf(x) + 4 * part * size, size)),
    );
  },

  [tf.Tile]: ({ x }, { reps: [times = 1, ...others] }: tf.TileAttrs, stock) => {
    if (x.dtype !== 'float32' || others.some((each) => each !== 1)) return stock();
    const size = tf.util.sizeFromShape(x.shape);
    return output(
      x.shape.map((side, index) => (index ? side : side * times)),
      (to) => {
        for (let time = 0; time < times; time++) copy(to + 4 * time * size, addressOf(x), size);
      },
    );
  },
};
