/** The gradients that stock tfjs lacks on wasm, in its own plain operations, a tap at a time. */
import * as tf from '@tensorflow/tfjs';
import type { Geometry } from '../../src/tensor/convolution';
import { type GradientInputs, gradientKernel } from '../../src/tensor/gradients';
import { kernelSet } from '../../src/tensor/kernel-set';

/** For each tap of the filter, `reduce` of the input pixels under it and of the output's gradient. */
function byTap(
  { x, dy }: GradientInputs,
  geometry: Geometry,
  reduce: (x: tf.Tensor, dy: tf.Tensor) => tf.Tensor,
): tf.Tensor {
  const { filterHeight, filterWidth, strideHeight: stride, padInfo, outShape, inChannels, outChannels } = geometry;
  const [pictures, height, width] = outShape;
  const padded = x.pad([
    [0, 0],
    [padInfo.top, padInfo.bottom + stride],
    [padInfo.left, padInfo.right + stride],
    [0, 0],
  ]);
  const taps = Array.from({ length: filterHeight * filterWidth }, (_, tap) =>
    tf.tidy(() => {
      const span = padded.slice(
        [0, Math.floor(tap / filterWidth), tap % filterWidth, 0],
        [-1, height * stride, width * stride, -1],
      );
      const under = span
        .reshape([pictures * height, stride, width, stride * inChannels])
        .slice([0, 0, 0, 0], [-1, 1, -1, inChannels]);
      return reduce(under.reshape([-1, inChannels]), dy.reshape([-1, outChannels]));
    }),
  );
  return tf.stack(taps).reshape(geometry.filterShape);
}

/** The output's gradient, spread out by the stride, through the filter turned round. */
function depthwiseInput(
  { dy, filter }: GradientInputs,
  { strideHeight: stride, outShape, inShape }: Geometry,
): tf.Tensor {
  const [pictures, height, width, channels] = outShape;
  const cells = dy.reshape([pictures * height, 1, width, channels]).pad([
    [0, 0],
    [0, stride - 1],
    [0, 0],
    [0, (stride - 1) * channels],
  ]);
  return cells.reshape<tf.Tensor4D>(inShape).depthwiseConv2d(filter.reverse([0, 1]) as tf.Tensor4D, 1, 'same');
}

/** To be made while stock kernels are in place. */
export const missingKernels = (): ((on: boolean) => void) =>
  kernelSet('wasm', {
    [tf.Conv2DBackpropFilter]: gradientKernel(false, (inputs, geometry) =>
      byTap(inputs, geometry, (x, dy) => x.matMul(dy, true)),
    ),
    [tf.DepthwiseConv2dNativeBackpropFilter]: gradientKernel(true, (inputs, geometry) =>
      byTap(inputs, geometry, (x, dy) => x.mul(dy).sum(0)),
    ),
    [tf.DepthwiseConv2dNativeBackpropInput]: gradientKernel(true, depthwiseInput),
  });
