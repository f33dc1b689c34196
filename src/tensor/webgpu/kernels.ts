import * as tf from '@tensorflow/tfjs';
import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import '@tensorflow/tfjs-backend-webgpu';
import { type Activation, type FusesHardSwish, hardSwish } from '../activation';
import { convolutionShader } from './convolution';
import { depthwiseShader } from './depthwise';
import { programOf, type Shader } from './program';
import { channelMeansShader, matMulShader } from './small-ops';

type Call = Parameters<tf.KernelFunc>[0];
type ShaderFor = (inputs: Partial<Record<string, tf.TensorInfo>>, attributes: never) => Shader | undefined;

const ACTIVATIONS: Partial<Record<Activation, (sum: string) => string>> = {
  linear: (sum) => sum,
  relu: (sum) => `max(${sum}, vec4f(0))`,
  relu6: (sum) => `clamp(${sum}, vec4f(0), vec4f(6))`,
  hardswish: (sum) => `${sum} * saturate(${sum} / 6 + 0.5)`,
};

const fusedConvolution =
  (depthwise: boolean): ShaderFor =>
  ({ x, filter, bias }, { strides, pad, dilations, dimRoundingMode, dataFormat, activation }: tf.FusedConv2DAttrs) => {
    const activate = ACTIVATIONS[activation];
    if (!activate || dataFormat !== 'NHWC' || [dilations].flat().some((dilation) => dilation !== 1)) return undefined;
    const [input, weights] = [x?.shape, filter?.shape] as [tf.ShapeMap['R4'], tf.ShapeMap['R4']];
    const geometry = tf.backend_util.computeConv2DInfo(input, weights, strides, 1, pad, dimRoundingMode, depthwise);
    if (`${bias?.shape}` !== `${geometry.outChannels}`) return undefined;
    return (depthwise ? depthwiseShader : convolutionShader)(geometry, activate);
  };

const SHADERS: Record<string, ShaderFor> = {
  [tf.FusedConv2D]: fusedConvolution(false),
  [tf.FusedDepthwiseConv2D]: fusedConvolution(true),
  [tf.BatchMatMul]: ({ a, b }, { transposeA, transposeB }: tf.BatchMatMulAttrs) =>
    a?.dtype === 'float32' && b ? matMulShader(a.shape, b.shape, transposeA, transposeB) : undefined,
  [tf.AvgPool]: ({ x }, { filterSize, pad }: tf.AvgPoolAttrs) =>
    x && pad === 'valid' && `${filterSize}` === `${x.shape.slice(1, 3)}` ? channelMeansShader(x.shape) : undefined,
};

function runStock(stock: tf.KernelConfig, call: Call): ReturnType<tf.KernelFunc> {
  if ((call.attrs?.activation as Activation) !== 'hardswish') return stock.kernelFunc(call);
  const linear = stock.kernelFunc({ ...call, attrs: { ...call.attrs, activation: 'linear' } }) as tf.TensorInfo;
  return tf.tidy(() => hardSwish(tf.engine().makeTensorFromTensorInfo(linear) as tf.Tensor4D));
}

/** Our shader where it fits the call, and tfjs's own kernel for the rest. */
function replace(stock: tf.KernelConfig, shaderFor: ShaderFor): FusesHardSwish {
  const kernelFunc: tf.KernelFunc = (call) => {
    const shader = shaderFor(call.inputs, call.attrs as never);
    if (!shader) return runStock(stock, call);
    const inputs = Object.keys(shader.inputs).map((name) => call.inputs[name] as tf.TensorInfo);
    const key = JSON.stringify([stock.kernelName, inputs.map(({ shape }) => shape), call.attrs]);
    return (call.backend as WebGPUBackend).runWebGPUProgram(programOf(key, shader), inputs, 'float32');
  };
  return { ...stock, kernelFunc, fusesHardSwish: true };
}

const KERNELS = Object.entries(SHADERS).map(([name, shaderFor]) => ({
  stock: tf.getKernel(name, 'webgpu'),
  shaderFor,
}));

/** Registers our kernels in tfjs or, for a comparison, puts its own back. */
export function useOwnKernels(own: boolean): void {
  for (const { stock, shaderFor } of KERNELS) {
    tf.unregisterKernel(stock.kernelName, 'webgpu');
    tf.registerKernel(own ? replace(stock, shaderFor) : stock);
  }
}
