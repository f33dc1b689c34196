import * as tf from '@tensorflow/tfjs';
import type { Outputs, OwnKernel, Stock } from './kernel-set';

/** `x`, seen as [outer, count, inner], is summed along its middle and scaled. */
export interface Summing {
  inputs: { x: tf.TensorInfo };
  outer: number;
  count: number;
  inner: number;
  scale: number;
  shape: number[];
}

/** Sums over neighbouring axes, and global average pooling, without the transpose that tfjs makes first. */
export function sumKernels(run: (call: Summing, stock: Stock) => Outputs): Record<string, OwnKernel> {
  const summing = (x: tf.TensorInfo, from: number, to: number): Omit<Summing, 'scale' | 'shape'> => {
    const size = (first: number, end?: number): number => tf.util.sizeFromShape(x.shape.slice(first, end));
    return { inputs: { x }, outer: size(0, from), count: size(from, to), inner: size(to) };
  };
  return {
    [tf.Sum]: ({ x }, { axis, keepDims }: tf.SumAttrs, stock) => {
      if (x?.dtype !== 'float32' || x.shape.includes(0)) return stock();
      const axes = tf.util.parseAxisParam(axis, x.shape);
      const [from, to] = [Math.min(...axes), Math.max(...axes) + 1];
      if (to - from !== axes.length) return stock();
      const shape = x.shape.flatMap((size, index) => (axes.includes(index) ? (keepDims ? [1] : []) : [size]));
      return run({ ...summing(x, from, to), scale: 1, shape }, stock);
    },
    [tf.AvgPool]: ({ x }, { filterSize, pad }: tf.AvgPoolAttrs, stock) => {
      if (!x || pad !== 'valid' || `${filterSize}` !== `${x.shape.slice(1, 3)}`) return stock();
      const call = summing(x, 1, 3);
      return run({ ...call, scale: 1 / call.count, shape: [call.outer, 1, 1, call.inner] }, stock);
    },
  };
}
