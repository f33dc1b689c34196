/** The loop that every training shares. Each step draws from its own number, so one that is resumed goes on alike. */
import * as tf from '@tensorflow/tfjs';
import { checkLoss, type Optimiser } from './optimiser';
import type { StoredTensor } from './safetensors';
import { loadTensor, named, type Tensors, type Weights } from './weights';

export interface Learner {
  weights: Weights;
  optimisers: readonly Optimiser[];
  steps: number;
  /** Gives the step's losses. */
  step(index: number): Promise<number[]>;
  /** Early stopping: the weights with the best score are kept, and it ends once `patience` steps have brought no better. */
  check?: { every: number; patience: number; score(): Promise<number> };
}

export interface Checkpoint {
  /** One entry for each step that is done. */
  losses: number[][];
  weights: Tensors;
  optimisers: StoredTensor[][];
  best?: { score: number; step: number; weights: Tensors };
}

export interface Coach {
  from?: Checkpoint;
  /** Is awaited after each step, and so can pause the training. */
  stepped(losses: readonly number[][], steps: number, checkpoint: () => Promise<Checkpoint>): unknown;
}

/** Gives the learned weights, and uses the learner up. */
export async function learn(
  { weights, optimisers, steps, step, check }: Learner,
  { from, stepped }: Coach,
): Promise<Tensors> {
  const losses = [...(from?.losses ?? [])];
  let best = from?.best;
  const keepIfBest = async (): Promise<void> => {
    const score = (await check?.score()) ?? Number.NaN;
    if (score > (best?.score ?? -Infinity)) best = { score, step: losses.length, weights: await weights.learned() };
  };
  const lastStep = (): number => (check && best && losses.length - best.step >= check.patience ? losses.length : steps);
  const checkpoint = async (): Promise<Checkpoint> => ({
    best,
    losses,
    weights: await weights.learned(),
    optimisers: await Promise.all(optimisers.map((optimiser) => optimiser.store())),
  });
  try {
    if (from) {
      for (const [name, variable] of weights.variables)
        tf.tidy(() => variable.assign(loadTensor(named(from.weights, name))));
      for (const [index, state] of from.optimisers.entries()) optimisers[index]?.restore(state);
    }
    if (!from) await keepIfBest();
    while (losses.length < lastStep()) {
      losses.push(await step(losses.length));
      if (check && (losses.length % check.every === 0 || losses.length === steps)) await keepIfBest();
      await stepped(losses, lastStep(), checkpoint);
    }
    const learned = best?.weights ?? (await weights.learned());
    // The last step's harm shows in no loss.
    for (const { values } of learned.values()) checkLoss(0 * values.reduce((sum, value) => sum + value, 0));
    return learned;
  } finally {
    for (const part of [weights, ...optimisers]) part.dispose();
  }
}
