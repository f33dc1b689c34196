/** GATv2's scores, softmax and sum. Our kernels do them in one pass each way, and store only each edge's shares. */
import * as tf from '@tensorflow/tfjs';
import { hasKernel } from './kernel-set';
import { rowsAt, sumInto } from './rows';

/** Edges sorted by the node that they enter. Each node's first is its own loop, whose source is its row of the input. */
export interface Topology {
  /** Node n's edges are `[offsets[n], offsets[n + 1])`. */
  offsets: Int32Array;
  sources: Int32Array;
  types: Int32Array;
}

/** [sources, 3 × size], [types, size] and [heads, size / heads] */
export type AttentionInputs = Record<'projected' | 'edge' | 'attention', tf.Tensor2D>;
export type AttentionCall = { topology: Topology };

/** Gives the result, and each edge's share for each head. */
export const ATTENTION = 'Attention';
/** Also takes those `shares` and `upstream`, and gives the three inputs' gradients. */
export const ATTENTION_GRADIENT = 'AttentionGradient';

export const SLOPE = 0.2;
// exp() of this is finite in 32 bits, and so is a sum of very many.
const MAX_SCORE = 60;

export function targetsOf({ offsets, sources }: Topology): Int32Array {
  const targets = new Int32Array(sources.length);
  for (let node = 0; node < offsets.length - 1; node++) targets.fill(node, offsets[node], offsets[node + 1]);
  return targets;
}

function inOperations({ projected, edge, attention }: AttentionInputs, topology: Topology): tf.Tensor2D {
  const { offsets, sources, types } = topology;
  const [heads = 1, width = 1] = attention.shape;
  const nodes = offsets.length - 1;
  const targets = targetsOf(topology);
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

/** → [nodes, size] */
export function attend(inputs: AttentionInputs, topology: Topology): tf.Tensor2D {
  if (!hasKernel(ATTENTION)) return inOperations(inputs, topology);
  const run = (name: string, given: tf.NamedTensorMap): tf.Tensor[] =>
    tf.engine().runKernel(name, given, { topology } as never);
  return tf.customGrad((...given) => {
    const [value, shares] = run(ATTENTION, inputs) as [tf.Tensor, tf.Tensor];
    (given.at(-1) as tf.GradSaveFunc)([inputs.projected, inputs.edge, inputs.attention, shares]);
    const gradFunc = (upstream: tf.Tensor, [projected, edge, attention, kept]: tf.Tensor[]): tf.Tensor[] =>
      run(ATTENTION_GRADIENT, { projected, edge, attention, shares: kept, upstream } as tf.NamedTensorMap);
    return { value, gradFunc };
  })(inputs.projected, inputs.edge, inputs.attention) as tf.Tensor2D;
}
