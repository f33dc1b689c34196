/** The paper's joint training: two losses, each with its own optimiser. */
import * as tf from '@tensorflow/tfjs';
import { dense } from '../../tensor/dense';
import { agrees, type Truth } from '../../tensor/metrics';
import { checkLoss, type Gradients, gradientsOf, Optimiser, type OptimiserName } from '../../tensor/optimiser';
import { own, unkeep } from '../../tensor/owned';
import type { Superclasses } from '../decision';
import { type Head, windowLogits } from '../head';

/** The paper's weight on the decision loss. */
export const BETA = 0.1;
// Targets stop this short of 0 and 1, so that logits stay bounded on frames that are learned already.
const DOUBT = 0.005;

/** What one window should give. */
export interface Target {
  /** For each tool, a confidence, or nothing where it is not known. */
  presence: readonly (number | undefined)[];
  /** For each superclass, whether it could be the right one. Without it, the window has no decision loss. */
  allowed?: readonly boolean[];
}

export function targetOf(truth: Truth, superclasses: Superclasses): Target {
  const allowed = superclasses.map((members) =>
    agrees(
      truth.map((_, tool) => members.includes(tool)),
      truth,
    ),
  );
  // With few tools decided, the right combination may well be one that is not listed.
  const mostlyKnown = 2 * truth.filter((value) => value !== undefined).length > truth.length;
  return {
    presence: truth.map((value) => (value === undefined ? undefined : Math.abs(Number(value) - DOUBT))),
    allowed: mostlyKnown && allowed.includes(true) ? allowed : undefined,
  };
}

const entropy = (share = 0): number => -(share * Math.log(share) + (1 - share) * Math.log(1 - share)) || 0;

/** Sigmoid cross-entropy, less the targets' own so that it can reach 0. In the mean, what is not known counts as 0. */
export function presenceLoss(logits: tf.Tensor2D, presence: readonly Target['presence'][]): tf.Scalar {
  const matrix = (of: (value: number | undefined) => number): tf.Tensor2D =>
    tf.tensor2d(
      presence.flatMap((row) => row.map(of)),
      logits.shape,
    );
  const each = logits
    .softplus()
    .sub(logits.mul(matrix((value) => value ?? 0)))
    .sub(matrix(entropy));
  return each.mul(matrix((value) => Number(value !== undefined))).mean();
}

/** Softmax cross-entropy of the allowed superclasses together. */
function decisionLoss(logits: tf.Tensor2D, targets: readonly Target[]): tf.Scalar {
  const allowed = targets.map((target) => target.allowed?.map(Number) ?? Array<number>(logits.shape[1]).fill(1));
  const counted = targets.map((target) => -Number(target.allowed !== undefined));
  return logits.softmax().mul(allowed).sum(1).add(1e-12).log().mul(counted).mean();
}

export interface LossGradients {
  loss: tf.Tensor;
  ofHead: Gradients;
  /** For the CNN to go on from. */
  ofWindows?: tf.Tensor;
}

/**
 * The tool loss's gradients for the GRU and FC1 and then, if there is an FC2, the decision loss's for the GRU and FC2.
 * `head` is made of variables, and `windows` is [steps, batch, channels].
 */
export function lossGradients(
  head: Head,
  windows: tf.Tensor3D,
  targets: readonly Target[],
  forCnn: boolean,
): LossGradients[] {
  const { gru = {}, fc1, fc2 } = head;
  const through = (layer: object, loss: () => tf.Scalar): LossGradients => {
    const variables = [...Object.values(gru), ...Object.values(layer)] as tf.Variable[];
    const { value, gradients } = gradientsOf(loss, forCnn ? [...variables, windows] : variables);
    const ofWindows = gradients.get(windows);
    gradients.delete(windows);
    return { loss: value, ofHead: gradients, ofWindows };
  };
  const ofDecision: LossGradients[] = [];
  const tensorsIn = ({ loss, ofHead, ofWindows }: LossGradients): tf.Tensor[] => [
    loss,
    ...ofHead.values(),
    ...(ofWindows ? [ofWindows] : []),
  ];
  const ofTools = through(fc1, () => {
    const logits = windowLogits(head, windows);
    // Taken inside the other, so that both go back along one forward pass.
    if (fc2) ofDecision.push(through(fc2, () => decisionLoss(dense(fc2, logits.sigmoid()), targets)));
    for (const tensor of ofDecision.flatMap(tensorsIn)) tf.keep(tensor);
    return presenceLoss(
      logits,
      targets.map((target) => target.presence),
    );
  });
  for (const tensor of ofDecision.flatMap(tensorsIn)) unkeep(tensor);
  return [ofTools, ...ofDecision];
}

export class JointTrainer {
  readonly optimisers: [forTools: Optimiser, forDecision: Optimiser];

  constructor(
    private readonly head: Head,
    optimiser: OptimiserName,
  ) {
    this.optimisers = [new Optimiser(optimiser), new Optimiser(optimiser)];
  }

  /**
   * One step, which gives the losses. β scales the second optimiser's rate, since Adam would cancel it on the loss.
   * `intoCnn` turns a gradient of the windows into the CNN's. It is for SGD, which is linear: there, one pass with the
   * two gradients summed moves the CNN exactly as the two optimisers would.
   */
  async step(
    windows: tf.Tensor3D,
    targets: readonly Target[],
    rate: number,
    intoCnn?: (ofWindows: tf.Tensor) => Promise<Gradients>,
  ): Promise<number[]> {
    const found = own(() => {
      const parts = lossGradients(this.head, windows, targets, intoCnn !== undefined);
      const [ofTools, ofDecision] = parts.map(({ ofWindows }) => ofWindows);
      return {
        parts,
        losses: tf.stack(parts.map(({ loss }) => loss)),
        ofWindows: ofTools?.add(ofDecision?.mul(BETA) ?? 0),
      };
    });
    let ofCnn: Gradients = new Map();
    try {
      const losses = [...(await found.losses.data())].map(checkLoss);
      if (intoCnn && found.ofWindows) ofCnn = await intoCnn(found.ofWindows);
      const [ofTools, ofDecision] = found.parts;
      this.optimisers[0].step(new Map([...(ofTools?.ofHead ?? []), ...ofCnn]), rate);
      if (ofDecision) this.optimisers[1].step(ofDecision.ofHead, BETA * rate);
      return losses;
    } finally {
      found.dispose();
      tf.dispose([...ofCnn.values()]);
    }
  }
}
