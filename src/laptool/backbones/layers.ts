import * as tf from '@tensorflow/tfjs';
import { type Activation, convolve } from '../../tensor/convolution';
import type { Weights } from '../../tensor/weights';

/** [pictures, height, width, channels] in and out. */
export type Layer = (input: tf.Tensor4D) => tf.Tensor4D;

/** A layer that can add a residual to its result in the same pass. */
export type Unit = (input: tf.Tensor4D, residual?: tf.Tensor4D) => tf.Tensor4D;

export const BACKBONE = 'backbone.';

export interface ConvolutionSpec {
  conv: string;
  /** The batch norm that follows. Without one, the convolution has its own bias. */
  norm?: { name: string; epsilon: number };
  activation: Activation;
  stride?: number;
  depthwise?: boolean;
}

type Folded = { filter: tf.Tensor4D; bias: tf.Tensor1D };

/** Gives the filter and bias with the batch norm folded in. Its statistics stay fixed in training, as suits small batches. */
function folding(weights: Weights, { conv, norm, depthwise }: ConvolutionSpec): () => Folded {
  const filter = weights.get<tf.Tensor4D>(`${BACKBONE}${conv}.weight`);
  const bias = weights.get<tf.Tensor1D>(`${BACKBONE}${norm?.name ?? conv}.bias`);
  if (!norm) return () => ({ filter, bias });
  const gain = weights.get(`${BACKBONE}${norm.name}.weight`);
  const mean = weights.fixed(`${BACKBONE}${norm.name}.running_mean`);
  const precision = tf.tidy(() => weights.fixed(`${BACKBONE}${norm.name}.running_var`).add(norm.epsilon).rsqrt());
  const [height, width, , outputs] = filter.shape;
  return () => {
    const scale = gain.mul(precision);
    const scaled = filter.mul<tf.Tensor4D>(scale);
    return {
      filter: depthwise ? scaled.reshape([height, width, outputs, 1]) : scaled,
      bias: bias.sub(mean.mul(scale)),
    };
  };
}

/** A convolution, its batch norm and its activation as one call. Padding is PyTorch's: half the filter, all round. */
export function convolution(weights: Weights, spec: ConvolutionSpec): Unit {
  const { activation, stride = 1, depthwise = false } = spec;
  const fixed = weights.trainable ? undefined : tf.tidy(() => folding(weights, spec)());
  const fold = fixed ? () => fixed : folding(weights, spec);
  return (x, residual) => {
    const { filter, bias } = fold();
    return convolve({ x, filter, bias, residual, activation, depthwise, strides: stride, pad: filter.shape[0] >> 1 });
  };
}

/** Each layer's input is freed as soon as it is used, which keeps the working set in the processor's cache. */
export function chain(...layers: Layer[]): Layer {
  return (first) =>
    layers.reduce((input, layer) => {
      const output = layer(input);
      if (input !== first) input.dispose();
      return output;
    }, first);
}

/**
 * Global average pooling, without the transpose that `mean` would make, or pooling's gradient, whose work grows with the
 * square of the area. → [pictures, 1, 1, channels]
 */
export const channelMeans: Layer = tf.customGrad((...inputs) => {
  const input = inputs[0] as tf.Tensor4D;
  const [, height, width] = input.shape;
  return {
    value: tf.avgPool(input, [height, width], 1, 'valid'),
    gradFunc: (upstream: tf.Tensor4D) => tf.fill([1, height, width, 1], 1 / (height * width)).mul(upstream),
  };
});
