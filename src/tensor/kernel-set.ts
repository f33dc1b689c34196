import * as tf from '@tensorflow/tfjs';

export type Inputs = Partial<Record<string, tf.TensorInfo>>;
export type Outputs = tf.TensorInfo | tf.TensorInfo[];

/** Runs tfjs's own kernel, on this call or a changed one. */
export type Stock = (inputs?: Inputs, attributes?: object) => Outputs;

export type OwnKernel<Given = Inputs> = (inputs: Given, attributes: never, stock: Stock) => Outputs;

export const hasKernel = (name: string): boolean => tf.getKernel(name, tf.getBackend()) !== undefined;

/** Gives a switch that registers these kernels in tfjs or, for a comparison, puts its own back. */
export function kernelSet(backendName: string, kernels: Record<string, OwnKernel<never>>): (own: boolean) => void {
  const pairs = Object.entries(kernels).map(([kernelName, kernel]) => {
    const stock: tf.KernelConfig | undefined = tf.getKernel(kernelName, backendName);
    const kernelFunc: tf.KernelFunc = (call) =>
      kernel(call.inputs as never, call.attrs as never, (inputs = call.inputs, attrs = call.attrs) =>
        stock.kernelFunc({ backend: call.backend, inputs: inputs as never, attrs: attrs as never }),
      );
    return { stock, ours: { ...stock, kernelName, backendName, kernelFunc } };
  });
  return (own) => {
    for (const { stock, ours } of pairs) {
      if (tf.getKernel(ours.kernelName, backendName)) tf.unregisterKernel(ours.kernelName, backendName);
      if (own || stock) tf.registerKernel(own ? ours : stock);
    }
  };
}

/** A kernel's fresh result as a tensor of the current scope, so that operations can go on from it. */
export function adopted<Made extends tf.Tensor>(result: Outputs): Made {
  return tf.engine().makeTensorFromTensorInfo(result as tf.TensorInfo) as Made;
}
