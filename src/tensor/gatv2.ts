/** GATv2, as PyTorch Geometric's `GATv2Conv` with `edge_dim`, `residual` and the self-loops given. */
import * as tf from '@tensorflow/tfjs';
import { type Dense, loadDense, matrixOf, randomMatrix, vectorOf } from './dense';
import { rowsAt, sumInto } from './rows';
import type { StoredTensor } from './safetensors';
import { fusedAttention, SLOPE, type Topology } from './wasm/attention';
import type { Weights } from './weights';

export type { Topology };

export interface Gatv2 {
  /** `lin_l`, `lin_r` and `res` side by side, the last with the layer's bias. */
  project: Dense;
  /** `lin_edge`: [types, size] */
  edge: tf.Tensor2D;
  /** [size / heads, heads] */
  attention: tf.Tensor2D;
}

// exp() of this is finite in 32 bits, and so is a sum of very many.
const MAX_SCORE = 60;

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

function attend(
  projected: tf.Tensor2D,
  edge: tf.Tensor2D,
  attention: tf.Tensor2D,
  { offsets, sources, types }: Topology,
): tf.Tensor2D {
  const [heads = 1, width = 1] = attention.shape;
  const nodes = offsets.length - 1;
  const targets = new Int32Array(sources.length);
  for (let node = 0; node < nodes; node++) targets.fill(node, offsets[node], offsets[node + 1]);
  const loops = offsets.slice(0, -1);
  const selves = loops.map((loop) => sources[loop] as number);
  const [left, right, residual] = tf.split(projected, 3, 1) as [tf.Tensor2D, tf.Tensor2D, tf.Tensor2D];

  const messages = rowsAt(left, sources);
  const mixed = messages
    .add(
      rowsAt(
        right,
        targets.map((node) => selves[node] as number),
      ),
    )
    .add(rowsAt(edge, types));
  const scores = mixed.leakyRelu(SLOPE).reshape([-1, heads, width]).mul(attention).sum<tf.Tensor2D>(2);
  // A softmax is the same after any shift, and each node's own loop gives one without a search for the maximum.
  const raised = scores
    .sub(
      rowsAt(
        scores,
        targets.map((node) => loops[node] as number),
      ),
    )
    .clipByValue(-MAX_SCORE, MAX_SCORE)
    .exp() as tf.Tensor2D;
  const shares = raised.div(rowsAt(sumInto(raised, targets, nodes), targets));
  const weighted = messages
    .reshape([-1, heads, width])
    .mul(shares.expandDims(2))
    .reshape<tf.Tensor2D>([-1, heads * width]);
  return sumInto(weighted, targets, nodes).add(rowsAt(residual, selves));
}

/** [sources, inputs] → [nodes, size] */
export function gatv2({ project, edge, attention }: Gatv2, input: tf.Tensor2D, topology: Topology): tf.Tensor2D {
  const projected = tf.fused.matMul({ a: input, b: project.weight, bias: project.bias }) as tf.Tensor2D;
  return (tf.getBackend() === 'wasm' ? fusedAttention : attend)(projected, edge, attention.transpose(), topology);
}
