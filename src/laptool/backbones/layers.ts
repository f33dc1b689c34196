import * as tf from '@tensorflow/tfjs';
import { at } from '../../case/arrays';
import { type Activation, activated } from '../../tensor/activation';
import type { StoredTensor } from '../../tensor/safetensors';

/** [pictures, height, width, channels] in and out. */
export type Layer = (input: tf.Tensor4D) => tf.Tensor4D;

/** Looks a weight up by its PyTorch name. */
export type WeightSource = (name: string) => StoredTensor;

export interface ConvolutionSpec {
  conv: string;
  /** The batch norm that follows. Without one, the convolution has its own bias. */
  norm?: { name: string; epsilon: number };
  activation: Activation;
  stride?: number;
  depthwise?: boolean;
}

/** What each output channel is multiplied by and then moved by. */
function affineOf(
  weights: WeightSource,
  { conv, norm }: ConvolutionSpec,
): { scales?: Float32Array; shifts: Float32Array } {
  if (!norm) return { shifts: weights(`${conv}.bias`).values };
  const part = (name: string): Float32Array => weights(`${norm.name}.${name}`).values;
  const [variance, mean] = [part('running_var'), part('running_mean')];
  const scales = part('weight').map((gain, output) => gain / Math.sqrt(at(variance, output) + norm.epsilon));
  return { scales, shifts: part('bias').map((bias, output) => bias - at(scales, output) * at(mean, output)) };
}

/** A convolution, its batch norm and its activation as one call. Padding is PyTorch's: half the filter, all round. */
export function convolution(weights: WeightSource, spec: ConvolutionSpec): Layer {
  const { activation, stride = 1, depthwise = false } = spec;
  const { shape, values } = weights(`${spec.conv}.weight`);
  const [outputs = 0, inputs = 0, height = 0, width = 0] = shape;
  const { scales, shifts } = affineOf(weights, spec);

  // Batch norm is folded in, and [out, in, height, width] becomes [height, width, in, out].
  const folded = new Float32Array(values.length);
  for (let output = 0, source = 0; output < outputs; output++) {
    const scale = scales?.[output] ?? 1;
    for (let input = 0; input < inputs; input++) {
      for (let tap = 0; tap < height * width; tap++) {
        folded[(tap * inputs + input) * outputs + output] = scale * (values[source++] as number);
      }
    }
  }
  const filter = tf.tensor4d(folded, depthwise ? [height, width, outputs, 1] : [height, width, inputs, outputs]);
  const fixed = {
    filter,
    bias: tf.tensor1d(shifts),
    strides: stride,
    pad: height >> 1,
    dimRoundingMode: 'floor',
  } as const;
  const convolve = depthwise ? tf.fused.depthwiseConv2d : tf.fused.conv2d;
  return (x) => activated(activation, (fused) => convolve({ ...fixed, x, activation: fused }));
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

/** Global average pooling, without the transpose that `mean` would make. → [pictures, 1, 1, channels] */
export function channelMeans(input: tf.Tensor4D): tf.Tensor4D {
  return tf.avgPool(input, [input.shape[1], input.shape[2]], 1, 'valid');
}
