import * as tf from '@tensorflow/tfjs';
import '@tensorflow/tfjs-backend-webgpu';
import { ATTENTION, ATTENTION_GRADIENT } from '../attention';
import { type Fused, fusedKernel } from '../convolution';
import { FORMULA } from '../formula';
import { convolutionGradients } from '../gradients';
import { type Inputs, kernelSet, type Outputs, type Stock } from '../kernel-set';
import { type Product, productKernels } from '../products';
import { type Summing, sumKernels } from '../sums';
import { attention, attentionGradient } from './attention';
import { convolutionShader } from './convolution';
import { depthwiseShader } from './depthwise';
import { formula, sumShader } from './elements';
import { fusedShader } from './epilogue';
import { matMulShader } from './matmul';
import { runShader, type Shader } from './program';
import { choose } from './tuning';

/** Results for each thread, in two directions, and how many threads share them. */
type Tiling = [number, number, lanes: number];

/** Runs the fastest of tfjs's own kernel and `shaderOf` each tiling. The first suits a software adapter. */
function fastest(
  key: string,
  inputs: Inputs,
  stock: Stock,
  shaderOf: (...tiling: Tiling) => Shader,
  tilings: Tiling[],
): Outputs {
  const ours = tilings.map((tiling) => [
    `tile ${tiling.join('×')}`,
    (given: Inputs) => runShader(shaderOf(...tiling), given),
  ]);
  return choose(key, inputs, { ...Object.fromEntries(ours), stock });
}

// Above this many results a GPU is busy without sharing sums out.
const FEW_RESULTS = 250_000;
/** Sizes that are within a factor of two are tuned together. */
const roughly = (size: number): number => 2 ** Math.round(Math.log2(size));

// biome-ignore format: a table
const TILINGS = {
  convolution: [[7, 2, 1], [4, 2, 1], [2, 1, 1]],
  smallConvolution: [[2, 1, 8], [4, 1, 16]],
  onePixel: [[1, 2, 1], [1, 1, 8], [1, 1, 32]],
  depthwise: [[7, 1, 1], [2, 1, 1], [1, 1, 1]],
  product: [[8, 8, 1], [4, 4, 1], [1, 1, 1]],
  smallProduct: [[1, 1, 32], [4, 4, 32]],
  sum: [[1, 1, 1], [1, 1, 32]],
} satisfies Record<string, Tiling[]>;

function convolution(call: Fused, stock: Stock): Outputs {
  const { outShape, outHeight, outWidth, outChannels, inChannels } = call.geometry;
  if (outChannels % 4 !== 0) return stock();
  const isSmall = tf.util.sizeFromShape(outShape) < FEW_RESULTS && inChannels >= 64;
  const tilings =
    outHeight * outWidth === 1
      ? TILINGS.onePixel
      : [...TILINGS.convolution, ...(isSmall ? TILINGS.smallConvolution : [])];
  return fastest(
    fusedShader('convolution', call, 4).key,
    call.inputs,
    stock,
    convolutionShader.bind(null, call),
    tilings,
  );
}

function depthwise(call: Fused, stock: Stock): Outputs {
  if (call.geometry.inChannels % 4 !== 0) return stock();
  const shaderOf = (pixels: number): Shader => depthwiseShader(call, pixels);
  return fastest(fusedShader('depthwise', call, 4).key, call.inputs, stock, shaderOf, TILINGS.depthwise);
}

function product(call: Product, stock: Stock): Outputs {
  const [rows = 1, inner = 1, columns = 1] = [call.rows, call.inner, call.columns].map(roughly);
  const tilings = [...TILINGS.product, ...(rows * columns < FEW_RESULTS && inner >= 64 ? TILINGS.smallProduct : [])];
  const fitted = tilings.map(([high, wide, lanes]): Tiling => [Math.min(high, rows), Math.min(wide, columns), lanes]);
  const key = `product ${rows} ${inner} ${columns} ${call.transposeA} ${call.transposeB}`;
  return fastest(key, call.inputs, stock, matMulShader.bind(null, call), fitted);
}

function sum(call: Summing, stock: Stock): Outputs {
  const key = `${call.scale === 1 ? 'sum' : 'mean'} ${[call.outer, call.count, call.inner].map(roughly)}`;
  return fastest(key, call.inputs, stock, (_, __, lanes) => sumShader(call, lanes), TILINGS.sum);
}

export const useOwnGpuKernels = kernelSet('webgpu', {
  [FORMULA]: formula,
  [ATTENTION]: attention,
  [ATTENTION_GRADIENT]: attentionGradient,
  [tf.FusedConv2D]: fusedKernel(false, convolution),
  [tf.FusedDepthwiseConv2D]: fusedKernel(true, depthwise),
  ...productKernels(product),
  ...sumKernels(sum),
  ...convolutionGradients(),
});
