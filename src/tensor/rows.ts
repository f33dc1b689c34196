/** Gathering rows and summing them back, each the other's gradient. tfjs's own is missing on wasm, and slow elsewhere. */
import * as tf from '@tensorflow/tfjs';

const gathered = (matrix: tf.Tensor, rows: Int32Array): tf.Tensor => matrix.gather(tf.tensor1d(rows, 'int32'));

const summed = (matrix: tf.Tensor, rows: Int32Array, count: number): tf.Tensor =>
  tf.scatterND(tf.tensor2d(rows, [rows.length, 1], 'int32'), matrix, [count, matrix.shape[1] ?? 1]);

/** [n, size] → [rows, size] */
export function rowsAt(matrix: tf.Tensor2D, rows: Int32Array): tf.Tensor2D {
  return tf.customGrad((input) => ({
    value: gathered(input as tf.Tensor, rows),
    gradFunc: (upstream: tf.Tensor) => summed(upstream, rows, matrix.shape[0]),
  }))(matrix) as tf.Tensor2D;
}

/** Adds each row to the one that `rows` names. [rows, size] → [count, size] */
export function sumInto(matrix: tf.Tensor2D, rows: Int32Array, count: number): tf.Tensor2D {
  return tf.customGrad((input) => ({
    value: summed(input as tf.Tensor, rows, count),
    gradFunc: (upstream: tf.Tensor) => gathered(upstream, rows),
  }))(matrix) as tf.Tensor2D;
}
