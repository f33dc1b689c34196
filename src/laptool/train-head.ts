import * as tf from '@tensorflow/tfjs';
import { at } from '../case/arrays';
import { gruInput, gruRun } from '../tensor/gru';
import { type Dense, type Head, superclassLogits, toolLogits } from './head';

const COVERAGE = 0.995;
/** The paper's weight on the decision loss. */
const BETA = 0.1;

/** Windows of pooled features, oldest step first, and the tools in each one's last frame. */
export interface Batch {
  steps: tf.Tensor2D[];
  tools: (readonly number[])[];
}

/** The commonest combinations of tools that together cover 99.5% of `labels`, whose tools are in rising order. */
export function chooseSuperclasses(labels: readonly (readonly number[])[]): number[][] {
  const groups = new Map<string, { tools: number[]; count: number }>();
  for (const tools of labels)
    groups.set(`${tools}`, { tools: [...tools], count: (groups.get(`${tools}`)?.count ?? 0) + 1 });
  let covered = 0;
  return [...groups.values()]
    .sort((a, b) => b.count - a.count)
    .filter(({ count }) => {
      covered += count;
      return covered - count < COVERAGE * labels.length;
    })
    .map(({ tools }) => tools);
}

function presence(labels: readonly (readonly number[])[], tools: number): tf.Tensor2D {
  return tf.tensor2d(labels.map((label) => Array.from({ length: tools }, (_, tool) => Number(label.includes(tool)))));
}

export function newHead(features: number, units: number, tools: number, superclasses: number[][], seed: number): Head {
  return tf.tidy(() => {
    let draws = seed * 100;
    const dense = (inputs: number, outputs: number): Dense => ({
      weight: tf.variable(
        tf.randomUniform<tf.Rank.R2>([inputs, outputs], -(inputs ** -0.5), inputs ** -0.5, 'float32', ++draws),
      ),
      bias: tf.variable(tf.zeros<tf.Rank.R1>([outputs])),
    });
    const [input, state] = [dense(features, 3 * units), dense(units, 3 * units)];
    // FC2 starts as "the superclass nearest to the confidences", and learns from there.
    const members = presence(superclasses, tools);
    return {
      gru: { input: input.weight, inputBias: input.bias, state: state.weight, stateBias: state.bias },
      fc1: dense(units, tools),
      fc2: {
        weight: tf.variable(members.transpose().mul<tf.Tensor2D>(8)),
        bias: tf.variable(members.sum(1).mul<tf.Tensor1D>(-4)),
      },
    };
  });
}

/** FC1's logits for whole windows. → [batch, tools] */
export function windowLogits(head: Head, steps: readonly tf.Tensor2D[]): tf.Tensor2D {
  const inputs = tf.split<tf.Tensor2D>(gruInput(head.gru, tf.concat([...steps])), steps.length);
  return toolLogits(head, gruRun(head.gru, inputs.slice(0, -1)), at(inputs, steps.length - 1));
}

/** The paper's joint training with the CNN held still: one optimiser for each loss. */
export class HeadTrainer {
  // Adam cancels a factor on the loss, so β scales the rate.
  private readonly forTools = new ScheduledAdam();
  private readonly forDecision = new ScheduledAdam();

  constructor(
    private readonly head: Head,
    private readonly superclasses: number[][],
  ) {}

  /** The tool loss updates the GRU and FC1; the decision loss, the GRU and FC2. Returns the tool loss. */
  step({ steps, tools }: Batch, rate: number): number {
    const { head } = this;
    const trained = (layer: Dense): tf.Variable[] =>
      [...Object.values(head.gru), ...Object.values(layer)] as tf.Variable[];
    return tf.tidy(() => {
      const truth = presence(tools, head.fc1.bias.size);
      // A combination too rare to be a superclass has a row of zeros, and adds nothing to the decision loss.
      const chosen = tf.tensor2d(
        tools.map((label) => this.superclasses.map((superclass) => Number(`${superclass}` === `${label}`))),
      );
      const toolLoss = (): tf.Scalar =>
        tf.losses.sigmoidCrossEntropy(truth, windowLogits(head, steps), undefined, 0.01);
      const decisionLoss = (): tf.Scalar =>
        superclassLogits(head, windowLogits(head, steps).sigmoid()).logSoftmax().mul(chosen).sum().div(-tools.length);
      this.forDecision.at(BETA * rate).minimize(decisionLoss, false, trained(head.fc2));
      return (this.forTools.at(rate).minimize(toolLoss, true, trained(head.fc1)) as tf.Scalar).arraySync();
    });
  }

  dispose(): void {
    this.forTools.dispose();
    this.forDecision.dispose();
  }
}

class ScheduledAdam extends tf.AdamOptimizer {
  constructor() {
    super(0, 0.9, 0.999);
  }

  at(rate: number): this {
    this.learningRate = rate;
    return this;
  }
}

/**
 * Platt scaling, folded into FC1: one slope for all tools, and a shift for each, so that confidences match how often
 * they are right on held-out frames. `logits` is [frames, tools].
 */
export function calibrate(fc1: Dense, logits: tf.Tensor2D, labels: readonly (readonly number[])[]): Dense {
  const slope = tf.variable(tf.scalar(1));
  const shifts = tf.variable(tf.zeros(fc1.bias.shape));
  const optimiser = tf.train.adam(0.03);
  const calibrated = tf.tidy(() => {
    const truth = presence(labels, fc1.bias.size);
    for (let step = 0; step < 300; step++) {
      optimiser.minimize(() => tf.losses.sigmoidCrossEntropy(truth, logits.mul(slope).add(shifts)), false, [
        slope,
        shifts,
      ]);
    }
    return { weight: fc1.weight.mul<tf.Tensor2D>(slope), bias: fc1.bias.mul(slope).add<tf.Tensor1D>(shifts) };
  });
  tf.dispose([slope, shifts]);
  optimiser.dispose();
  return calibrated;
}
