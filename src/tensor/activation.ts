import * as tf from '@tensorflow/tfjs';

/** tfjs's fused activations, and the one that only our kernels fuse. */
export type Activation = tf.fused.Activation | 'hardswish';

/** Marks a convolution kernel that takes 'hardswish' as its activation. */
export interface FusesHardSwish extends tf.KernelConfig {
  fusesHardSwish?: true;
}

export function hardSigmoid(input: tf.Tensor4D): tf.Tensor4D {
  return tf.tidy(() =>
    input
      .add(3)
      .clipByValue(0, 6)
      .mul(1 / 6),
  );
}

export function hardSwish(input: tf.Tensor4D): tf.Tensor4D {
  return tf.tidy(() => hardSigmoid(input).mul(input));
}

/** Runs `convolve` with an activation: inside the kernel where it can, and otherwise after it. */
export function activated(activation: Activation, convolve: (fused: tf.fused.Activation) => tf.Tensor4D): tf.Tensor4D {
  const kernel: FusesHardSwish = tf.getKernel(tf.FusedConv2D, tf.getBackend());
  // A fused activation's gradient needs the value before it, which the kernel does not keep.
  const fuses = kernel.fusesHardSwish && !tf.engine().isTapeOn();
  if (activation !== 'hardswish' || fuses) return convolve(activation as tf.fused.Activation);
  return tf.tidy(() => hardSwish(convolve('linear')));
}
