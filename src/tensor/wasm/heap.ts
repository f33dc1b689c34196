import * as tf from '@tensorflow/tfjs';
import type { BackendWasm } from '@tensorflow/tfjs-backend-wasm';

/** A new tensor, written in place by `fill`, which must not make tensors: that could move the heap. */
export function onHeap<Sources extends tf.Tensor[]>(
  shape: number[],
  sources: [...Sources],
  fill: (result: Float32Array, ...sources: { [Index in keyof Sources]: Float32Array }) => void,
): tf.Tensor {
  const backend = tf.backend() as BackendWasm;
  const result = backend.makeOutput(shape, 'float32');
  const view = (tensor: tf.TensorInfo): Float32Array => backend.typedArrayFromHeap(tensor) as Float32Array;
  fill(view(result).fill(0), ...(sources.map(view) as { [Index in keyof Sources]: Float32Array }));
  return tf.engine().makeTensorFromTensorInfo(result);
}

export function replaceWasmKernel(kernelName: string, kernelFunc: tf.KernelFunc): void {
  const stock: tf.KernelConfig | undefined = tf.getKernel(kernelName, 'wasm');
  if (stock) tf.unregisterKernel(kernelName, 'wasm');
  tf.registerKernel({ ...stock, kernelName, backendName: 'wasm', kernelFunc });
}
