import * as tf from '@tensorflow/tfjs';
import { registerGradients } from './gradients';
import { registerMatMul } from './matmul';

/** Single-threaded wasm, with our kernels. Under Node it finds its own binary. */
export async function useWasm(): Promise<void> {
  registerMatMul();
  registerGradients();
  tf.env().set('WASM_HAS_MULTITHREAD_SUPPORT', false);
  if (!(await tf.setBackend('wasm'))) throw new Error('This browser cannot run WebAssembly.');
}
