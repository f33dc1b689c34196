/** The head alone, on many windows of features at once. */
import * as tf from '@tensorflow/tfjs';
import { at } from '../case/arrays';
import type { FrameFeatures } from '../case/reading';
import { dense, stackRows } from '../tensor/dense';
import type { Prediction } from '../tensor/metrics';
import { own } from '../tensor/owned';
import { Weights } from '../tensor/weights';
import { decide, type Superclasses, sigmoid } from './decision';
import { type Ground, loadGround, strangeness } from './ground';
import { type Head, loadHead, windowLogits } from './head';
import type { ModelFile } from './model-file';

/** A frame's features after those of the four before it. */
export interface Window {
  pooled: readonly Float32Array[];
  black?: boolean;
}

export interface Detection extends Prediction {
  logits: number[];
  scores: number[];
  present: boolean[];
  unfamiliar: boolean;
}

export const WINDOWS_AT_ONCE = 256;

export function windowFrom(frames: readonly FrameFeatures[]): Window {
  return { pooled: frames.map(({ pooled }) => pooled), black: frames.at(-1)?.black };
}

/** → [steps, windows, channels] */
export function stackWindows(windows: readonly Window[]): tf.Tensor3D {
  const steps = at(windows, 0).pooled.map((_, step) => windows.map(({ pooled }) => at(pooled, step)));
  return stackRows(steps.flat()).reshape([steps.length, windows.length, -1]);
}

export async function detectWith(
  { head, ground }: { head: Head; ground?: Ground },
  superclasses: Superclasses,
  windows: readonly Window[],
): Promise<Detection[]> {
  const outputs = tf.tidy(() => {
    const stacked = stackWindows(windows);
    const logits = windowLogits(head, stacked);
    return {
      logits,
      choices: head.fc2 && dense(head.fc2, logits.sigmoid()).argMax(1),
      beyond: ground && strangeness(ground.basis, stacked.unstack().at(-1) as tf.Tensor2D).sub(ground.limit),
    };
  });
  const [rows, choices, beyond] = await Promise.all([
    outputs.logits.array(),
    outputs.choices?.data(),
    outputs.beyond?.data(),
  ]).finally(() => tf.dispose(outputs));
  return rows.map((logits, row) => {
    const { black } = at(windows, row);
    const scores = logits.map((logit) => (black ? 0 : sigmoid(logit)));
    const present = decide(superclasses, scores, black ? undefined : choices?.[row]);
    return { logits, scores, present, unfamiliar: !black && (beyond?.[row] ?? 0) > 0 };
  });
}

export async function detectAll({ description, tensors }: ModelFile, windows: readonly Window[]): Promise<Detection[]> {
  const weights = new Weights(tensors);
  const parts = own(() => ({ head: loadHead(weights), ground: loadGround(weights) }));
  const detections: Detection[] = [];
  try {
    while (detections.length < windows.length) {
      const some = windows.slice(detections.length, detections.length + WINDOWS_AT_ONCE);
      detections.push(...(await detectWith(parts, description.superclasses, some)));
    }
    return detections;
  } finally {
    parts.dispose();
  }
}
