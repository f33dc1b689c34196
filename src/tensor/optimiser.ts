import * as tf from '@tensorflow/tfjs';
import { at } from '../case/arrays';
import { DIVERGED } from '../case/errors';
import { evaluate, type Formula } from './formula';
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

const MOMENTUM = 0.9;
const SQUARES = 0.999;

/** From a variable, its gradient and its moments to its next value and theirs. */
const RULES: Record<OptimiserName, Formula> = {
  sgd: {
    name: 'SGD',
    inputs: [1, 1, 1],
    outputs: [1, 1],
    compute: (o, value, gradient, velocity, rate) => {
      const next = o.add(o.mul(velocity, MOMENTUM), gradient);
      return [o.sub(value, o.mul(next, rate)), next];
    },
  },
  adam: {
    name: 'Adam',
    inputs: [1, 1, 1, 1],
    outputs: [1, 1, 1],
    compute: (o, value, gradient, mean, square, rate, meanShare, squareShare) => {
      const nextMean = o.add(o.mul(mean, MOMENTUM), o.mul(gradient, 1 - MOMENTUM));
      const nextSquare = o.add(o.mul(square, SQUARES), o.mul(o.mul(gradient, gradient), 1 - SQUARES));
      const direction = o.div(nextMean, o.add(o.sqrt(o.div(nextSquare, squareShare)), 1e-8));
      return [o.sub(value, o.mul(direction, o.div(rate, meanShare))), nextMean, nextSquare];
    },
  },
};

/** Momentum SGD or Adam, in one pass over each variable. Give it the same variables each time. */
export class Optimiser {
  private readonly rule: Formula;
  private moments: tf.Tensor[] = [];
  private steps = 0;

  constructor(name: OptimiserName) {
    this.rule = RULES[name];
  }

  step(gradients: Gradients, rate: number): void {
    this.steps++;
    const numbers = [rate, 1 - MOMENTUM ** this.steps, 1 - SQUARES ** this.steps];
    this.moments = [...gradients].flatMap(([variable, gradient]) =>
      tf.tidy(() => {
        const before = this.rule.outputs.slice(1).map(() => this.moments.shift() ?? tf.zerosLike(variable));
        const [value, ...moments] = evaluate(this.rule, [variable, gradient, ...before], numbers);
        (variable as tf.Variable).assign(value as tf.Tensor);
        tf.dispose(before);
        return moments.map(tf.keep);
      }),
    );
  }

  /** The count of steps, and then the moments. */
  async store(): Promise<StoredTensor[]> {
    return [{ shape: [], values: Float32Array.of(this.steps) }, ...(await Promise.all(this.moments.map(storeTensor)))];
  }

  restore(stored: readonly StoredTensor[]): void {
    this.steps = at(at(stored, 0).values, 0);
    this.moments = stored.slice(1).map(loadTensor);
  }

  dispose(): void {
    tf.dispose(this.moments);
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
