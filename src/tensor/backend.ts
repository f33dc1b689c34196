import * as tf from '@tensorflow/tfjs';
import { getThreadsCount, setThreadsCount, setWasmPaths } from '@tensorflow/tfjs-backend-wasm';
import plainWasm from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm.wasm?url';
import simdWasm from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url';
import threadedWasm from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-threaded-simd.wasm?url';
import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import '@tensorflow/tfjs-backend-webgpu';
import type { BackendChoice, Compute } from './compute';
import { registerWasmMatMul } from './wasm-matmul';
import { useOwnKernels } from './webgpu/kernels';

// tfjs starts this many workers at most.
const MAX_THREADS = 8;

async function startWebGpu(allowSoftware: boolean): Promise<Compute | undefined> {
  const info = (await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' }))?.info;
  if (!info) return undefined;
  const software = info.isFallbackAdapter || info.architecture === 'swiftshader';
  if ((software && !allowSoftware) || !(await tf.setBackend('webgpu'))) return undefined;
  // Otherwise small results stay on the CPU, and are uploaded again for every frame.
  tf.env().set('WEBGPU_CPU_FORWARD', false);
  useOwnKernels(true);
  return { backend: 'webgpu', adapter: `${info.vendor} ${info.architecture}`.trim(), software };
}

async function startWasm(): Promise<Compute> {
  registerWasmMatMul();
  setWasmPaths({
    'tfjs-backend-wasm.wasm': plainWasm,
    'tfjs-backend-wasm-simd.wasm': simdWasm,
    'tfjs-backend-wasm-threaded-simd.wasm': threadedWasm,
  });
  setThreadsCount(Math.min(navigator.hardwareConcurrency, MAX_THREADS));
  if (!(await tf.setBackend('wasm'))) throw new Error('This browser cannot run WebAssembly.');
  return { backend: 'wasm', threads: getThreadsCount() };
}

/** `auto` takes a real GPU, and otherwise wasm, which is many times faster than a software adapter. */
export async function startBackend(choice: BackendChoice): Promise<Compute> {
  const gpu = choice === 'wasm' ? undefined : await startWebGpu(choice === 'webgpu');
  if (!gpu && choice === 'webgpu') throw new Error('This browser offers no WebGPU adapter.');
  return gpu ?? startWasm();
}

/** Settles when the current GPU is lost to a driver reset or the like; on wasm, never. */
export function deviceLost(): Promise<unknown> {
  return tf.getBackend() === 'webgpu' ? (tf.backend() as WebGPUBackend).device.lost : new Promise(() => {});
}
