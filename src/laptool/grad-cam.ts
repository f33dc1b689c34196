import * as tf from '@tensorflow/tfjs';
import type { Head } from './head';

/**
 * Grad-CAM of every tool's logit on the window's last frame, before its ReLU.
 * Features are the map's mean, so the gradient is the same at every position and only the head needs a backward pass.
 * `map` is [positions, channels] and `input` is its projection. → [tools, positions]
 */
export function gradCam(
  head: Head,
  logitsOf: (input: tf.Tensor2D) => tf.Tensor2D,
  input: tf.Tensor2D,
  map: tf.Tensor2D,
): tf.Tensor2D {
  const tools = head.fc1.bias.size;
  // A copy of the input for each tool, each asked for its own logit, gives every gradient in one pass.
  const ownLogit = tf.eye(tools);
  const byInput = tf.grad((copies) => logitsOf(copies as tf.Tensor2D))(input.tile([tools, 1]), ownLogit);
  const channelWeights = (head.gru?.input.matMul(byInput, false, true) ?? byInput.transpose()).div(map.shape[0]);
  return map.matMul(channelWeights).transpose() as tf.Tensor2D;
}

/** Catmull-Rom weights that enlarge a square map. → [from × from, to × to] */
export function enlargement(from: number, to: number): tf.Tensor2D {
  const line = tf.buffer([from, to]);
  for (let out = 0; out < to; out++) {
    const position = ((out + 0.5) * from) / to - 0.5;
    for (let tap = Math.floor(position) - 1; tap <= Math.floor(position) + 2; tap++) {
      const gap = Math.abs(position - tap);
      const weight = gap < 1 ? (1.5 * gap - 2.5) * gap * gap + 1 : ((2.5 - 0.5 * gap) * gap - 4) * gap + 2;
      const source = Math.min(from - 1, Math.max(0, tap));
      line.set(line.get(source, out) + weight, source, out);
    }
  }
  return tf.tidy(() => {
    const weights = line.toTensor();
    return weights
      .reshape([from, 1, to, 1])
      .mul(weights.reshape([1, from, 1, to]))
      .reshape([from * from, to * to]);
  });
}
