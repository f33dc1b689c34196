/** GATv2, as PyTorch Geometric's `GATv2Conv` with `edge_dim`, `residual` and the self-loops given. */
import * as tf from '@tensorflow/tfjs';
import { attend, type Topology } from './attention';
import { type Dense, loadDense, matrixOf, randomMatrix, vectorOf } from './dense';
import type { StoredTensor } from './safetensors';
import type { Weights } from './weights';

export interface Gatv2 {
  /** `lin_l`, `lin_r` and `res` side by side, the last with the layer's bias. */
  project: Dense;
  /** `lin_edge`: [types, size] */
  edge: tf.Tensor2D;
  /** [size / heads, heads] */
  attention: tf.Tensor2D;
}

export function loadGatv2(weights: Weights, name: string): Gatv2 {
  return {
    project: loadDense(weights, `${name}.project`),
    edge: weights.get(`${name}.edge`),
    attention: weights.get(`${name}.attention`),
  };
}

export function newGatv2(
  name: string,
  { inputs, size, heads, types }: Record<'inputs' | 'size' | 'heads' | 'types', number>,
  random: () => number,
): [string, StoredTensor][] {
  return [
    [`${name}.project.weight`, matrixOf(3 * size, inputs, () => (2 * random() - 1) * Math.sqrt(6 / (inputs + size)))],
    [`${name}.project.bias`, vectorOf(3 * size)],
    [`${name}.edge`, matrixOf(size, types, () => random() - 0.5)],
    [`${name}.attention`, randomMatrix(heads, size / heads, random)],
  ];
}

/** [sources, inputs] → [nodes, size] */
export function gatv2({ project, edge, attention }: Gatv2, input: tf.Tensor2D, topology: Topology): tf.Tensor2D {
  const projected = tf.fused.matMul({ a: input, b: project.weight, bias: project.bias }) as tf.Tensor2D;
  return attend({ projected, edge, attention: attention.transpose() }, topology);
}
