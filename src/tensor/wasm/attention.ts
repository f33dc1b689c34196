/** GATv2's scores, softmax and sum in one pass each way, with nothing stored for an edge but its shares. */
import * as tf from '@tensorflow/tfjs';

/** Edges sorted by the node that they enter. Each node's first is its own loop, whose source is its row of the input. */
export interface Topology {
  /** Node n's edges are `[offsets[n], offsets[n + 1])`. */
  offsets: Int32Array;
  sources: Int32Array;
  types: Int32Array;
}

export const SLOPE = 0.2;
// A leaky ReLU is EVEN × |x| + ODD × x, which has no branch to mispredict.
const [EVEN, ODD] = [(1 - SLOPE) / 2, (1 + SLOPE) / 2];

type Numbers = Record<number, number> & { length: number };
type Inputs = [projected: Numbers, edge: Numbers, attention: Numbers];
type Unchecked = { [Index in keyof Topology]: Numbers };

function forward(
  [projected, edge, attention]: Inputs,
  { offsets, sources, types }: Unchecked,
  heads: number,
  shares: Numbers,
  result: Numbers,
): void {
  const size = attention.length;
  const width = size / heads;
  for (let node = 0; node < offsets.length - 1; node++) {
    const [first, end] = [offsets[node] as number, offsets[node + 1] as number];
    const right = (3 * (sources[first] as number) + 1) * size;
    for (let head = 0; head < heads; head++) {
      const [from, to] = [head * width, (head + 1) * width];
      let [highest, total] = [-Infinity, 0];
      for (let link = first; link < end; link++) {
        const left = 3 * (sources[link] as number) * size;
        const type = (types[link] as number) * size;
        let score = 0;
        for (let c = from; c < to; c++) {
          const mixed = (projected[left + c] as number) + (projected[right + c] as number) + (edge[type + c] as number);
          score += (attention[c] as number) * (EVEN * Math.abs(mixed) + ODD * mixed);
        }
        shares[link * heads + head] = score;
        highest = Math.max(highest, score);
      }
      for (let at = first * heads + head; at < end * heads; at += heads)
        total += shares[at] = Math.exp((shares[at] as number) - highest);
      for (let c = from; c < to; c++) result[node * size + c] = projected[right + size + c] as number;
      for (let link = first; link < end; link++) {
        const left = 3 * (sources[link] as number) * size;
        const share = (shares[link * heads + head] as number) / total;
        shares[link * heads + head] = share;
        for (let c = from; c < to; c++) (result[node * size + c] as number) += share * (projected[left + c] as number);
      }
    }
  }
}

function backward(
  [projected, edge, attention]: Inputs,
  { offsets, sources, types }: Unchecked,
  heads: number,
  shares: Numbers,
  upstream: Numbers,
  [ofProjected, ofEdge, ofAttention]: Inputs,
): void {
  const size = attention.length;
  const width = size / heads;
  const ofShares = new Float32Array(sources.length);
  for (let node = 0; node < offsets.length - 1; node++) {
    const [first, end] = [offsets[node] as number, offsets[node + 1] as number];
    const right = (3 * (sources[first] as number) + 1) * size;
    const own = node * size;
    for (let c = 0; c < size; c++) (ofProjected[right + size + c] as number) += upstream[own + c] as number;
    for (let head = 0; head < heads; head++) {
      const [from, to] = [head * width, (head + 1) * width];
      let expected = 0;
      for (let link = first; link < end; link++) {
        const left = 3 * (sources[link] as number) * size;
        let sum = 0;
        for (let c = from; c < to; c++) sum += (upstream[own + c] as number) * (projected[left + c] as number);
        ofShares[link] = sum;
        expected += sum * (shares[link * heads + head] as number);
      }
      for (let link = first; link < end; link++) {
        const left = 3 * (sources[link] as number) * size;
        const type = (types[link] as number) * size;
        const share = shares[link * heads + head] as number;
        const ofScore = share * ((ofShares[link] as number) - expected);
        for (let c = from; c < to; c++) {
          const mixed = (projected[left + c] as number) + (projected[right + c] as number) + (edge[type + c] as number);
          const sloped = ofScore * (SLOPE + (1 - SLOPE) * +(mixed > 0));
          const ofMixed = sloped * (attention[c] as number);
          (ofAttention[c] as number) += sloped * mixed;
          (ofProjected[left + c] as number) += ofMixed + share * (upstream[own + c] as number);
          (ofProjected[right + c] as number) += ofMixed;
          (ofEdge[type + c] as number) += ofMixed;
        }
      }
    }
  }
}

/** [sources, 3 × size], [types, size] and [heads, size / heads] → [nodes, size] */
export function fusedAttention(
  projected: tf.Tensor2D,
  edge: tf.Tensor2D,
  attention: tf.Tensor2D,
  topology: Topology,
): tf.Tensor2D {
  const tensors = [projected, edge, attention];
  const [heads, nodes] = [attention.shape[0], topology.offsets.length - 1];
  return tf.customGrad(() => {
    const inputs = tensors.map((tensor) => tensor.dataSync()) as unknown as Inputs;
    const shares = new Float32Array(topology.sources.length * heads);
    const result = new Float32Array(nodes * attention.size);
    forward(inputs, topology, heads, shares, result);
    return {
      value: tf.tensor2d(result, [nodes, attention.size]),
      gradFunc: (upstream: tf.Tensor) => {
        const gradients = tensors.map(({ size }) => new Float32Array(size));
        backward(inputs, topology, heads, shares, upstream.dataSync(), gradients as unknown as Inputs);
        return tensors.map(({ shape }, index) => tf.tensor(gradients[index] as Float32Array, shape));
      },
    };
  })(...tensors) as tf.Tensor2D;
}
