import * as tf from '@tensorflow/tfjs';
import '@tensorflow/tfjs-backend-wasm';
import { replaceWasmKernel } from './heap';

/** wasm's matMul is 12 to 30 times slower with a transpose flag, which every gradient sets. This transposes first. */
export function registerMatMul(): void {
  const stock = tf.getKernel(tf.BatchMatMul, 'wasm');
  const kernelFunc: tf.KernelFunc = ({ inputs, attrs, backend }) => {
    const made: tf.TensorInfo[] = [];
    const turned = (x: tf.TensorInfo, transpose: unknown): tf.TensorInfo => {
      if (!transpose) return x;
      const perm = x.shape.map((_, axis) => axis);
      perm.push(...perm.splice(-2).reverse());
      const result = tf
        .getKernel(tf.Transpose, 'wasm')
        .kernelFunc({ inputs: { x }, attrs: { perm }, backend }) as tf.TensorInfo;
      made.push(result);
      return result;
    };
    const { a, b } = inputs as Record<'a' | 'b', tf.TensorInfo>;
    const plain = { a: turned(a, attrs?.transposeA), b: turned(b, attrs?.transposeB) };
    const product = stock.kernelFunc({ inputs: plain, attrs: { transposeA: false, transposeB: false }, backend });
    for (const { dataId } of made) (backend as tf.KernelBackend).disposeData(dataId);
    return product;
  };
  replaceWasmKernel(tf.BatchMatMul, kernelFunc);
}
