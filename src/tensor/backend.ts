import * as tf from '@tensorflow/tfjs';
import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import '@tensorflow/tfjs-backend-webgpu';
import type { BackendChoice, Compute } from './compute';
import { useOwnWasmKernels } from './wasm/kernels';
import { startWasm } from './wasm/start';
import { useOwnGpuKernels } from './webgpu/kernels';
import { startWebGpu } from './webgpu/start';

// One decoder and one head can feed no more than this, and each core holds a copy of the weights.
const MAX_CORES = 8;

/** `auto` takes a real GPU, and otherwise wasm, which is many times faster than a software adapter. */
export async function startBackend(choice: BackendChoice): Promise<Compute> {
  const gpu = choice === 'wasm' ? undefined : await startWebGpu(choice === 'webgpu');
  if (!gpu && choice === 'webgpu') throw new Error('This browser offers no WebGPU adapter.');
  if (gpu) return gpu;
  await startWasm();
  return { backend: 'wasm', cores: Math.min(navigator.hardwareConcurrency, MAX_CORES) };
}

/** Ours are in use from the start. This is for comparisons with tfjs's own. */
export function useOwnKernels(own: boolean): void {
  (tf.getBackend() === 'webgpu' ? useOwnGpuKernels : useOwnWasmKernels)(own);
}

/** Settles when the GPU in use is lost, to a driver reset or the like. */
export function deviceLost(): Promise<unknown> {
  return (tf.backend() as WebGPUBackend).device.lost;
}

/** Rejects if the GPU refuses a buffer. Work would otherwise go on in silence, with zeros for results. */
export function outOfGpuMemory(): Promise<never> {
  return new Promise((_, reject) => {
    if (tf.getBackend() !== 'webgpu') return;
    (tf.backend() as WebGPUBackend).device.addEventListener('uncapturederror', ({ error }) => {
      if (error instanceof GPUOutOfMemoryError || /limit/.test(error.message))
        reject(new Error('The GPU is out of memory.'));
    });
  });
}
