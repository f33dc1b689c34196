import * as tf from '@tensorflow/tfjs';
import { type GruWeights, gruStep } from '../tensor/gru';
import type { StoredTensor } from '../tensor/safetensors';
import type { WeightSource } from './backbones/layers';

export type Dense = { weight: tf.Tensor2D; bias: tf.Tensor1D };

/** Everything after the CNN. */
export type Head = { gru: GruWeights; fc1: Dense; fc2: Dense };

/** FC1's logits for the window's last frame, given the state after the frames before it. → [batch, tools] */
export function toolLogits({ gru, fc1 }: Head, state: tf.Tensor2D, input: tf.Tensor2D): tf.Tensor2D {
  return gruStep(gru, state, input).matMul(fc1.weight).add(fc1.bias);
}

/** FC2, the label-power-set decision. [batch, tools] → [batch, superclasses] */
export function superclassLogits({ fc2 }: Head, confidences: tf.Tensor2D): tf.Tensor2D {
  return confidences.matMul(fc2.weight).add(fc2.bias);
}

// Files hold the names and the [out, in] layout of PyTorch's GRU and Linear.

export function loadHead(weights: WeightSource): Head {
  const load = <Loaded extends tf.Tensor>(name: string): Loaded =>
    tf.tidy(() => tf.tensor(weights(name).values, weights(name).shape).transpose());
  return {
    gru: {
      input: load('gru.weight_ih_l0'),
      inputBias: load('gru.bias_ih_l0'),
      state: load('gru.weight_hh_l0'),
      stateBias: load('gru.bias_hh_l0'),
    },
    fc1: { weight: load('fc1.weight'), bias: load('fc1.bias') },
    fc2: { weight: load('fc2.weight'), bias: load('fc2.bias') },
  };
}

export function storeHead({ gru, fc1, fc2 }: Head): [string, StoredTensor][] {
  return Object.entries({
    'gru.weight_ih_l0': gru.input,
    'gru.bias_ih_l0': gru.inputBias,
    'gru.weight_hh_l0': gru.state,
    'gru.bias_hh_l0': gru.stateBias,
    'fc1.weight': fc1.weight,
    'fc1.bias': fc1.bias,
    'fc2.weight': fc2.weight,
    'fc2.bias': fc2.bias,
  }).map(([name, tensor]) => [
    name,
    { shape: tensor.shape.toReversed(), values: tf.tidy(() => tensor.transpose().dataSync<'float32'>()) },
  ]);
}
