/** The paper's first three stages: pretraining, clustering and fine-tuning. */

import * as tf from '@tensorflow/tfjs';
import seedrandom from 'seedrandom';
import { at, sampleOf } from '../../case/arrays';
import { mean, squaredGap } from '../../case/numbers';
import { type Dense, dense, joinRows, loadDense, randomMatrix, rowsOf, stackRows, vectorOf } from '../../tensor/dense';
import { newGatv2 } from '../../tensor/gatv2';
import { kMeans } from '../../tensor/k-means';
import { type Coach, learn } from '../../tensor/learning';
import { checkLoss, gradientsOf, Optimiser } from '../../tensor/optimiser';
import { own } from '../../tensor/owned';
import { rowsAt } from '../../tensor/rows';
import type { StoredTensor } from '../../tensor/safetensors';
import { type Tensors, Weights } from '../../tensor/weights';
import { type Batch, batchOf, inRuns, LAYERS } from '../batch';
import { type Inputs, layoutOf, PER_PHASE } from '../inputs';
import { byPrototypes, type Classifier, encode, encodeAll, loadEncoder, widthOf } from '../network';
import { drawing, type Labelled, type Material, spreadOver } from './material';
import { BATCH, HEADS, type PhaseSchedule, steppedRate } from './settings';

// Reconstruction is estimated from this many of a batch's nodes, and as many pairs.
const RECONSTRUCTED = 256;
// Of the labels. Without it, cross-entropy drives ordinary graphs ever further out, and distance means little.
const SMOOTHING = 0.1;
const CHECKED_SECONDS = 2500;
const PATIENT_CHECKS = 5;

export interface Plan {
  inputs: Inputs;
  phases: number;
  schedule: PhaseSchedule;
  adjacency: boolean;
  seed: number;
  training: Material[];
  validation: Material[];
  breathe(): unknown;
}

export function newNetwork({ inputs, phases, schedule: { hidden, embedding }, seed }: Plan): Tensors {
  const random = seedrandom(`start ${seed}`);
  const { width, edgeTypes: types } = layoutOf(inputs);
  const linear = (name: string, outputs: number, from: number): [string, StoredTensor][] => [
    [`${name}.weight`, randomMatrix(outputs, from, random)],
    [`${name}.bias`, vectorOf(outputs)],
  ];
  const layers = Array.from({ length: LAYERS }, (_, layer) =>
    newGatv2(
      `encoder.${layer}`,
      { inputs: layer > 0 ? hidden : width, size: layer < LAYERS - 1 ? hidden : embedding, heads: HEADS, types },
      random,
    ),
  );
  return new Map([
    ...layers.flat(),
    ...linear('decoder.0', hidden, embedding),
    ...linear('decoder.1', hidden, hidden),
    ...linear('decoder.2', width, hidden),
    ...linear('head', phases, embedding),
  ]);
}

/** The mean squared error of the decoded node features and, if asked, of whether two nodes are joined. */
function reconstructionLoss(
  decoder: Dense[],
  nodes: tf.Tensor2D,
  { graphs, rows, width }: Batch,
  adjacency: boolean,
  random: () => number,
): tf.Scalar {
  const any = (count: number): number => Math.floor(random() * count);
  const encodingsOf = (some: number[]): tf.Tensor2D =>
    rowsAt(
      nodes,
      Int32Array.from(some, (node) => at(rows, node)),
    );
  const chosen = Array.from({ length: RECONSTRUCTED }, () => any(rows.length));
  const decoded = decoder.reduce(
    (input, layer, depth) => dense(layer, depth > 0 ? input.relu() : input),
    encodingsOf(chosen),
  );
  const features = tf.buffer([RECONSTRUCTED, width]);
  for (const [row, node] of chosen.entries()) {
    const first = at(graphs.rows, node) * width;
    for (let column = 0; column < width; column++)
      features.values[row * width + column] = graphs.features[first + column] as number;
  }
  const loss = decoded.sub(features.toTensor()).square().mean<tf.Scalar>();
  if (!adjacency || graphs.edges.length === 0) return loss;

  const joined = new Set<number>();
  for (let edge = 0; edge < graphs.edges.length; edge += 3)
    joined.add(at(graphs.edges, edge) * rows.length + at(graphs.edges, edge + 2));
  // Half are edges, and half are the same first node with any other of its graph.
  const pairs = chosen.map((_, index): [number, number] => {
    const edge = 3 * any(graphs.edges.length / 3);
    const from = at(graphs.edges, edge);
    const next = graphs.firsts.findIndex((first) => first > from);
    const [first, end] = [at(graphs.firsts, next - 1), at(graphs.firsts, next)];
    return [from, index % 2 ? at(graphs.edges, edge + 2) : first + any(end - first)];
  });
  const products = encodingsOf(pairs.map(([from]) => from))
    .mul(encodingsOf(pairs.map(([, to]) => to)))
    .mean(1);
  return loss.add(
    products
      .sigmoid()
      .sub(pairs.map(([from, to]) => Number(joined.has(from * rows.length + to))))
      .square()
      .mean(),
  );
}

export interface Objective {
  /** By the prototypes, or by the head. */
  prototypes: boolean;
  reconstructs: boolean;
  /** Only the prototypes move, held to their start this strongly. Otherwise all learns, and equation 3 has the weight 1. */
  adapting?: number;
}

export const PRETRAINING: Objective = { prototypes: false, reconstructs: true };
export const FINE_TUNING: Objective = { prototypes: true, reconstructs: true };
export const ADAPTING: Objective = { prototypes: true, reconstructs: false, adapting: 0.002 };
/** The plain GATv2 classifier. */
export const BASELINE: Objective = { prototypes: false, reconstructs: false };

export function classifierOf(weights: Weights, prototypes: boolean): Classifier {
  if (prototypes) return byPrototypes(weights.get('prototypes'));
  const head = loadDense(weights, 'head');
  return (pooled) => ({ logits: dense(head, pooled) });
}

/** One stage, with Adam and early stopping. Each step's losses are classification, reconstruction and drift. */
export async function runStage(start: Tensors, objective: Objective, plan: Plan, coach: Coach): Promise<Tensors> {
  const { steps, rate, checkEvery } = plan.schedule;
  const weights = new Weights(start, true);
  const parts = own(() => ({
    encoder: loadEncoder(objective.adapting ? new Weights(start) : weights),
    decoder: objective.reconstructs ? [0, 1, 2].map((depth) => loadDense(weights, `decoder.${depth}`)) : undefined,
    classify: classifierOf(weights, objective.prototypes),
    origin: objective.prototypes ? weights.fixed('prototypes') : undefined,
  }));
  const { encoder, decoder, classify, origin } = parts;
  const variables = [...weights.variables.values()];
  const optimiser = new Optimiser('adam');
  const draw = drawing(plan.training);
  const checked = spreadOver(plan.validation, CHECKED_SECONDS);

  const lossesOf = (views: Labelled[], random: () => number): tf.Tensor1D => {
    const batch = batchOf(plan.inputs, views);
    const { nodes, pooled } = encode(encoder, batch);
    const truth = tf.buffer([views.length, plan.phases]);
    truth.values.fill(SMOOTHING / plan.phases);
    for (const [graph, { phase }] of views.entries()) truth.set(1 - SMOOTHING + SMOOTHING / plan.phases, graph, phase);
    const classification = classify(pooled).logits.logSoftmax().mul(truth.toTensor()).sum().div(-views.length);
    const reconstruction = decoder ? reconstructionLoss(decoder, nodes, batch, plan.adjacency, random) : tf.scalar(0);
    const drift = origin
      ? weights
          .get('prototypes')
          .sub(origin)
          .square()
          .sum()
          .mul(objective.adapting ?? 1)
      : tf.scalar(0);
    return tf.stack([classification, reconstruction, drift]).mul(views.length / BATCH);
  };

  const step = async (index: number): Promise<number[]> => {
    const random = seedrandom(`${plan.seed} ${objective.prototypes} ${index}`);
    let sums: tf.Tensor[] = [];
    // A large network takes its batch in parts, and adds up their gradients.
    for (const views of inRuns(
      Array.from({ length: BATCH }, () => draw(random)),
      widthOf(encoder),
    )) {
      const before = sums;
      sums = tf.tidy(() => {
        const { value, gradients } = gradientsOf(() => lossesOf(views, random), variables, tf.ones([3]));
        return [value, ...gradients.values()].map((each, place) => before[place]?.add(each) ?? each);
      });
      tf.dispose(before);
      await at(sums, 0).data();
      await plan.breathe();
    }
    try {
      const losses = [...(await at(sums, 0).data())].map(checkLoss);
      const gradients = new Map<tf.Tensor, tf.Tensor>(
        variables.map((variable, place) => [variable, at(sums, place + 1)]),
      );
      // The encoder has learned already when fine-tuning starts.
      optimiser.step(gradients, rate * steppedRate(index, steps) * (objective === FINE_TUNING ? 0.5 : 1));
      return losses;
    } finally {
      tf.dispose(sums);
    }
  };

  const score = async (): Promise<number> => {
    const encodings = await encodeAll(encoder, classify, checked, plan.breathe);
    // Log-likelihood, which is steadier than accuracy. The floor keeps a few hopeless seconds from ruling it.
    return mean(
      encodings.map(({ probabilities }, index) => Math.log(0.02 + at(probabilities, at(checked, index).phase))),
    );
  };
  const check = checked.length > 0 ? { every: checkEvery, patience: PATIENT_CHECKS * checkEvery, score } : undefined;
  const learned = await learn({ weights, optimisers: [optimiser], steps, step, check }, coach).finally(parts.dispose);
  return new Map([...start, ...learned]);
}

const CLUSTERED = 1000;

/** K centres of each phase's embeddings, seeded as k-means++ does. With fewer than K distinct ones, some are the same. */
export async function withPrototypes(tensors: Tensors, plan: Plan): Promise<Tensors> {
  const random = seedrandom(`prototypes ${plan.seed}`);
  const network = own(() => ({
    encoder: loadEncoder(new Weights(tensors)),
    classify: classifierOf(new Weights(tensors), false),
  }));
  const all = plan.training.filter(({ lesson }) => !lesson.spoiled).flatMap(({ views }) => views);
  const centres: Float32Array[] = [];
  try {
    for (let phase = 0; phase < plan.phases; phase++) {
      const views = sampleOf(
        all.filter((view) => view.phase === phase),
        CLUSTERED,
        random,
      );
      const points = (await encodeAll(network.encoder, network.classify, views, plan.breathe)).map(
        ({ embedding }) => embedding,
      );
      const seeds = [Math.floor(random() * points.length)];
      while (seeds.length < PER_PHASE) {
        const gaps = points.map((point) => Math.min(...seeds.map((seed) => squaredGap(point, at(points, seed)))));
        let left = random() * gaps.reduce((sum, gap) => sum + gap);
        const isReached = (gap: number): boolean => {
          left -= gap;
          return left < 0;
        };
        seeds.push(Math.max(0, gaps.findIndex(isReached)));
      }
      centres.push(...(await rowsOf(tf.tidy(() => kMeans(stackRows(points), seeds)))));
    }
  } finally {
    network.dispose();
  }
  return new Map(tensors).set('prototypes', joinRows(centres));
}
