import * as tf from '@tensorflow/tfjs';
import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import '@tensorflow/tfjs-backend-webgpu';
import { type Activation, type FusesHardSwish, hardSwish } from '../activation';
import { convolutionShader } from './convolution';
import { depthwiseShader } from './depthwise';
import { ACTIVATIONS, type Geometry, programOf, type Shader } from './program';

function runStock(stock: tf.KernelConfig, call: Parameters<tf.KernelFunc>[0]): ReturnType<tf.KernelFunc> {
  if ((call.attrs?.activation as Activation) !== 'hardswish') return stock.kernelFunc(call);
  const linear = stock.kernelFunc({ ...call, attrs: { ...call.attrs, activation: 'linear' } }) as tf.TensorInfo;
  return tf.tidy(() => hardSwish(tf.engine().makeTensorFromTensorInfo(linear) as tf.Tensor4D));
}

/** Our shader where it fits the call, and tfjs's own kernel for the rest. */
function replace(stock: tf.KernelConfig, shaderFor: (geometry: Geometry) => Shader | undefined): FusesHardSwish {
  const kernelFunc: tf.KernelFunc = (call) => {
    const { x, filter, bias } = call.inputs as Record<'x' | 'filter', tf.Tensor4D> & { bias?: tf.Tensor };
    const attributes = call.attrs as unknown as tf.FusedConv2DAttrs;
    const { strides, pad, dilations, dimRoundingMode, dataFormat } = attributes;
    const activation = ACTIVATIONS[attributes.activation];
    if (!activation || dataFormat !== 'NHWC' || [dilations].flat().some((dilation) => dilation !== 1)) {
      return runStock(stock, call);
    }
    const depthwise = stock.kernelName === tf.FusedDepthwiseConv2D;
    const geometry = tf.backend_util.computeConv2DInfo(
      x.shape,
      filter.shape,
      strides,
      1,
      pad,
      dimRoundingMode,
      depthwise,
    );
    const shader = shaderFor(geometry);
    if (!shader || !bias || !tf.util.arraysEqual(bias.shape, [geometry.outChannels])) return runStock(stock, call);
    const { top, left } = geometry.padInfo;
    const key = [stock.kernelName, x.shape, filter.shape, geometry.outShape, strides, top, left, activation].join(';');
    const program = programOf(key, shader, geometry.outShape, activation);
    return (call.backend as WebGPUBackend).runWebGPUProgram(program, [x, filter, bias], 'float32');
  };
  return { ...stock, kernelFunc, fusesHardSwish: true };
}

const KERNELS = [
  { stock: tf.getKernel(tf.FusedConv2D, 'webgpu'), shaderFor: convolutionShader },
  { stock: tf.getKernel(tf.FusedDepthwiseConv2D, 'webgpu'), shaderFor: depthwiseShader },
];

/** Registers our convolutions in tfjs or, for a comparison, puts its own back. */
export function useOwnKernels(own: boolean): void {
  for (const { stock, shaderFor } of KERNELS) {
    tf.unregisterKernel(stock.kernelName, 'webgpu');
    tf.registerKernel(own ? replace(stock, shaderFor) : stock);
  }
}
