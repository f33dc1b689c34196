import * as tf from '@tensorflow/tfjs';
import '@tensorflow/tfjs-backend-wasm';
import { ATTENTION, ATTENTION_GRADIENT } from '../attention';
import { fusedKernel } from '../convolution';
import { FORMULA } from '../formula';
import { convolutionGradients, gradientKernel } from '../gradients';
import { kernelSet } from '../kernel-set';
import { productKernels } from '../products';
import { sumKernels } from '../sums';
import { attention, attentionGradient } from './attention';
import { convolution, overAllTaps, patchesOf } from './convolution';
import { COPIES } from './copies';
import { depthwise } from './depthwise';
import { formula, sum } from './elements';
import { multiply } from './matmul';

export const useOwnWasmKernels = kernelSet('wasm', {
  ...COPIES,
  [FORMULA]: formula,
  [ATTENTION]: attention,
  [ATTENTION_GRADIENT]: attentionGradient,
  [tf.FusedConv2D]: fusedKernel(false, convolution),
  [tf.FusedDepthwiseConv2D]: fusedKernel(true, (call, stock) =>
    call.geometry.inChannels % 4 ? stock() : depthwise(call),
  ),
  ...productKernels(multiply),
  ...sumKernels((call, stock) => (call.inner > 1 ? sum(call) : stock())),
  ...convolutionGradients({
    patchesOf,
    sumOf: (patches, geometry) => overAllTaps('sumOfPatches', geometry, geometry.inShape, patches),
  }),
  [tf.DepthwiseConv2dNativeBackpropFilter]: gradientKernel(true, ({ x, dy }, geometry) =>
    overAllTaps('depthwiseFilter', geometry, geometry.filterShape, x, dy),
  ),
  [tf.DepthwiseConv2dNativeBackpropInput]: gradientKernel(true, ({ filter, dy }, geometry) =>
    overAllTaps('depthwiseInput', geometry, geometry.inShape, filter, dy),
  ),
});

/** Single-threaded wasm, with our kernels. Under Node it finds its own binary. */
export async function useWasm(): Promise<void> {
  useOwnWasmKernels(true);
  tf.env().set('WASM_HAS_MULTITHREAD_SUPPORT', false);
  if (!(await tf.setBackend('wasm'))) throw new Error('This browser cannot run WebAssembly.');
}
