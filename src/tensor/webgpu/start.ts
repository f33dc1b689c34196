import * as tf from '@tensorflow/tfjs';
import type { Compute } from '../compute';
import { useOwnGpuKernels } from './kernels';
import { startTuning } from './tuning';

export async function startWebGpu(allowSoftware: boolean): Promise<(Compute & { backend: 'webgpu' }) | undefined> {
  const info = (await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' }))?.info;
  if (!info) return undefined;
  const software = info.isFallbackAdapter || info.architecture === 'swiftshader';
  if ((software && !allowSoftware) || !(await tf.setBackend('webgpu'))) return undefined;
  // Otherwise small results stay on the CPU, and are uploaded again for every frame.
  tf.env().set('WEBGPU_CPU_FORWARD', false);
  useOwnGpuKernels(true);
  const adapter = `${info.vendor} ${info.architecture}`.trim();
  await startTuning(`${adapter} ${info.device} ${info.description}`, software);
  return { backend: 'webgpu', adapter, software };
}
