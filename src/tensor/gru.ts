import * as tf from '@tensorflow/tfjs';
import { dense, randomMatrix, vectorOf } from './dense';
import { operationOf } from './formula';
import type { StoredTensor } from './safetensors';
import type { Weights } from './weights';

/** PyTorch's GRU, transposed. The columns are the reset, update and candidate gates, in that order. */
export type GruWeights = {
  input: tf.Tensor2D;
  inputBias: tf.Tensor1D;
  state: tf.Tensor2D;
  stateBias: tf.Tensor1D;
};

/** `suffix` is "_reverse" for the backward half of a bidirectional layer. */
export function loadGru(weights: Weights, name: string, suffix = ''): GruWeights {
  return {
    input: weights.get(`${name}.weight_ih_l0${suffix}`),
    inputBias: weights.get(`${name}.bias_ih_l0${suffix}`),
    state: weights.get(`${name}.weight_hh_l0${suffix}`),
    stateBias: weights.get(`${name}.bias_hh_l0${suffix}`),
  };
}

export function newGru(
  name: string,
  inputs: number,
  units: number,
  random: () => number,
  suffix = '',
): [string, StoredTensor][] {
  return [
    [`${name}.weight_ih_l0${suffix}`, randomMatrix(3 * units, inputs, random)],
    [`${name}.bias_ih_l0${suffix}`, vectorOf(3 * units)],
    [`${name}.weight_hh_l0${suffix}`, randomMatrix(3 * units, units, random)],
    [`${name}.bias_hh_l0${suffix}`, vectorOf(3 * units)],
  ];
}

/** The part of a step that needs no state, so it can be cached. [batch, features] → [batch, 3 × units] */
export function gruInput(weights: GruWeights, features: tf.Tensor2D): tf.Tensor2D {
  return dense({ weight: weights.input, bias: weights.inputBias }, features);
}

const gates = operationOf({
  name: 'GRU',
  inputs: [3, 3, 1],
  outputs: [1],
  compute: (o, resetIn, updateIn, candidateIn, reset, update, candidate, state) => {
    const proposal = o.tanh(o.add(o.mul(o.sigmoid(o.add(resetIn, reset)), candidate), candidateIn));
    return [o.add(o.mul(o.sigmoid(o.add(updateIn, update)), o.sub(state, proposal)), proposal)];
  },
});

/** One step, from `gruInput`'s result. A state of one row serves the whole batch. → [batch, units] */
export function gruStep(weights: GruWeights, state: tf.Tensor2D, input: tf.Tensor2D): tf.Tensor2D {
  // By adding, since tfjs's gradient of a tiling takes the copies one by one.
  const forBatch = (part: tf.Tensor2D): tf.Tensor2D =>
    part.shape[0] < input.shape[0] ? part.add(tf.zeros([input.shape[0], 1])) : part;
  const fromState = dense({ weight: weights.state, bias: weights.stateBias }, state);
  return gates(input, forBatch(fromState), forBatch(state)) as tf.Tensor2D;
}

/** The state after `inputs`, from zero. */
export function gruRun(weights: GruWeights, inputs: readonly tf.Tensor2D[]): tf.Tensor2D {
  return inputs.reduce((state, input) => gruStep(weights, state, input), tf.zeros([1, weights.state.shape[0]]));
}
