import * as tf from '@tensorflow/tfjs';
import type { StoredTensor } from './safetensors';
import type { Weights } from './weights';

export type Dense = { weight: tf.Tensor2D; bias: tf.Tensor1D };

export function loadDense(weights: Weights, name: string): Dense {
  return { weight: weights.get(`${name}.weight`), bias: weights.get(`${name}.bias`) };
}

export function dense({ weight, bias }: Dense, input: tf.Tensor2D): tf.Tensor2D {
  return input.matMul(weight).add(bias);
}

/** A matrix in the file's layout, [out, in], from each element's value. */
export function matrixOf(rows: number, columns: number, value: (row: number, column: number) => number): StoredTensor {
  const values = new Float32Array(rows * columns).map((_, index) =>
    value(Math.floor(index / columns), index % columns),
  );
  return { shape: [rows, columns], values };
}

export function vectorOf(length: number, value: (index: number) => number = () => 0): StoredTensor {
  return { shape: [length], values: new Float32Array(length).map((_, index) => value(index)) };
}

/** PyTorch's starting weights for a layer. They are drawn on the CPU, so a seed means the same on every backend. */
export function randomMatrix(outputs: number, inputs: number, random: () => number): StoredTensor {
  return matrixOf(outputs, inputs, () => (2 * random() - 1) / Math.sqrt(inputs));
}

export function joinRows(rows: readonly Float32Array[]): StoredTensor {
  const width = rows[0]?.length ?? 0;
  const values = new Float32Array(rows.length * width);
  for (const [index, row] of rows.entries()) values.set(row, index * width);
  return { shape: [rows.length, width], values };
}

/** → [rows, length] */
export function stackRows(rows: readonly Float32Array[]): tf.Tensor2D {
  const { values, shape } = joinRows(rows);
  return tf.tensor2d(values, shape as [number, number]);
}

export function splitRows({ shape: [rows = 0], values }: StoredTensor): Float32Array[] {
  const width = values.length / rows;
  return Array.from({ length: rows }, (_, row) => values.subarray(row * width, (row + 1) * width));
}

/** Uses up its argument. */
export async function rowsOf(matrix: tf.Tensor2D): Promise<Float32Array[]> {
  return splitRows({ shape: matrix.shape, values: await matrix.data<'float32'>().finally(() => matrix.dispose()) });
}
