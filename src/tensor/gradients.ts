/** A convolution's gradients as products of matrices, which are far faster than tfjs's kernels for them. */
import * as tf from '@tensorflow/tfjs';
import { type Geometry, geometryOf, isPointwise } from './convolution';
import type { OwnKernel } from './kernel-set';

export type GradientInputs = Record<'x' | 'dy' | 'filter', tf.Tensor>;

/** Between a picture and its patches, [output pixels, taps × channels]. A pointwise filter needs neither. */
export interface Patching {
  patchesOf(picture: tf.Tensor, geometry: Geometry): tf.Tensor;
  sumOf(patches: tf.Tensor, geometry: Geometry): tf.Tensor;
}

/** A gradient's kernel. Where `compute` gives nothing, tfjs's runs. */
export function gradientKernel(
  depthwise: boolean,
  compute: (inputs: GradientInputs, geometry: Geometry) => tf.Tensor | undefined,
): OwnKernel {
  return (inputs, attributes: object, stock) => {
    const geometry = geometryOf(inputs, attributes, depthwise);
    return (geometry && tf.tidy(() => compute(inputs as GradientInputs, geometry))) ?? stock();
  };
}

export function convolutionGradients(patching?: Patching): Record<string, OwnKernel> {
  const byOutput = (tensor: tf.Tensor, { outChannels }: Geometry): tf.Tensor => tensor.reshape([-1, outChannels]);
  return {
    [tf.Conv2DBackpropFilter]: gradientKernel(false, ({ x, dy }, geometry) => {
      const patches = isPointwise(geometry) ? x.reshape([-1, geometry.inChannels]) : patching?.patchesOf(x, geometry);
      return patches?.matMul(byOutput(dy, geometry), true).reshape(geometry.filterShape);
    }),
    [tf.Conv2DBackpropInput]: gradientKernel(false, ({ dy, filter }, geometry) => {
      const patches = (): tf.Tensor => byOutput(dy, geometry).matMul(byOutput(filter, geometry), false, true);
      return isPointwise(geometry) ? patches().reshape(geometry.inShape) : patching?.sumOf(patches(), geometry);
    }),
  };
}
