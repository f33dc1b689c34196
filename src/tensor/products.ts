import * as tf from '@tensorflow/tfjs';
import type { Outputs, OwnKernel, Stock } from './kernel-set';

/** [rows, inner] × [inner, columns], with either factor perhaps stored transposed. */
export interface Product extends tf.BatchMatMulAttrs {
  inputs: Record<'a' | 'b', tf.TensorInfo> & { bias?: tf.TensorInfo };
  rows: number;
  inner: number;
  columns: number;
}

/** Products of two plain matrices, with or without a bias. */
export function productKernels(run: (call: Product, stock: Stock) => Outputs): Record<string, OwnKernel> {
  const kernel: OwnKernel = ({ a, b, bias }, attributes: tf._FusedMatMulAttrs, stock) => {
    const { transposeA, transposeB, activation = 'linear' } = attributes;
    // tf.fused.matMul gives its matrices a batch of one.
    const isMatrix = (x?: tf.TensorInfo): x is tf.TensorInfo =>
      x?.dtype === 'float32' && !x.shape.includes(0) && (x.shape.length === 2 || `${x.shape.slice(0, -2)}` === '1');
    if (!isMatrix(a) || !isMatrix(b) || activation !== 'linear') return stock();
    const [rows = 0, inner = 0] = transposeA ? a.shape.slice(-2).reverse() : a.shape.slice(-2);
    const [, columns = 0] = transposeB ? b.shape.slice(-2).reverse() : b.shape.slice(-2);
    if (bias && `${bias.shape}` !== `${columns}`) return stock();
    const inputs = { a, b, ...(bias && { bias }) };
    const product = run({ inputs, transposeA, transposeB, rows, inner, columns }, stock) as tf.TensorInfo;
    const shape = a.shape.length + b.shape.length > 4 ? [1, rows, columns] : [rows, columns];
    return { ...product, shape };
  };
  return { [tf.BatchMatMul]: kernel, [tf._FusedMatMul]: kernel };
}
