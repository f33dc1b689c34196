import * as tf from '@tensorflow/tfjs';
import { DIVERGED } from '../case/errors';
import type { StoredTensor } from './safetensors';
import { loadTensor, storeTensor } from './weights';

export type OptimiserName = 'sgd' | 'adam';

export type Gradients = Map<tf.Tensor, tf.Tensor>;

/** The gradients of `output` for each of `variables`. One that is not a scalar comes with its own gradient. */
export function gradientsOf(
  output: () => tf.Tensor,
  variables: readonly tf.Tensor[],
  upstream?: tf.Tensor,
): { value: tf.Tensor; gradients: Gradients } {
  const { value, grads } = tf.engine().gradients(output, [...variables], upstream);
  return { value, gradients: new Map(variables.map((variable, index) => [variable, grads[index] as tf.Tensor])) };
}

/** tfjs's optimisers, with a rate for each step and a state that can be stored. Give it the same variables each time. */
export class Optimiser {
  private readonly inner: tf.Optimizer;

  constructor(private readonly name: OptimiserName) {
    this.inner = name === 'adam' ? tf.train.adam(0, 0.9, 0.999, 1e-8) : tf.train.momentum(0, 0.9);
  }

  step(gradients: Gradients, rate: number): void {
    if (this.name === 'sgd') (this.inner as tf.SGDOptimizer).setLearningRate(rate);
    else Object.assign(this.inner, { learningRate: rate });
    this.inner.applyGradients(
      [...gradients].map(([variable, tensor]) => ({ name: (variable as tf.Variable).name, tensor })),
    );
  }

  async store(): Promise<StoredTensor[]> {
    const state = await this.inner.getWeights();
    const stored = await Promise.all(state.map(({ tensor }) => storeTensor(tensor)));
    // The first is a count of steps, made for the occasion.
    state[0]?.tensor.dispose();
    return stored;
  }

  async restore(stored: readonly StoredTensor[]): Promise<void> {
    const state = stored.map((tensor, index) => ({ name: `${index}`, tensor: loadTensor(tensor) }));
    await this.inner.setWeights(state);
    tf.dispose(state.map(({ tensor }) => tensor));
  }

  dispose(): void {
    this.inner.dispose();
  }
}

/** From 1 down to 0 over `steps`, after a short warm-up. */
export function cosineSchedule(step: number, steps: number): number {
  return Math.min((step + 1) / Math.ceil(steps / 20), (1 + Math.cos((Math.PI * step) / steps)) / 2);
}

/** Throws if training has run away. */
export function checkLoss(loss: number): number {
  if (!(loss < 1000)) throw new Error(DIVERGED);
  return loss;
}
