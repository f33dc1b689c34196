/** ProtoFlow's encoder and prototypes. */
import * as tf from '@tensorflow/tfjs';
import { at } from '../case/arrays';
import { splitRows } from '../tensor/dense';
import { type Gatv2, gatv2, loadGatv2 } from '../tensor/gatv2';
import { squaredDistances } from '../tensor/k-means';
import { rowsAt } from '../tensor/rows';
import type { Weights } from '../tensor/weights';
import { type Batch, batchOf, inRuns, LAYERS } from './batch';
import type { View } from './dynamic-graph';
import { PER_PHASE } from './inputs';

export type Encoder = Gatv2[];

export const loadEncoder = (weights: Weights): Encoder =>
  Array.from({ length: LAYERS }, (_, layer) => loadGatv2(weights, `encoder.${layer}`));

export const widthOf = (encoder: Encoder): number => at(encoder, 0).edge.shape[1];

/** H, [distinct nodes, size], and z, its mean for each graph. */
export function encode(
  encoder: Encoder,
  { graphs, width, layers, pooling }: Batch,
): { nodes: tf.Tensor2D; pooled: tf.Tensor2D } {
  const features = tf.tensor2d(new Float32Array(graphs.features), [graphs.features.length / width, width]);
  const nodes = encoder.reduce<tf.Tensor2D>(
    (input, layer, depth) => gatv2(layer, depth > 0 ? input.relu() : input, at(layers, depth)),
    features,
  );
  return {
    nodes,
    pooled: tf.tensor2d(pooling, [graphs.firsts.length - 1, nodes.shape[0]]).matMul(nodes) as tf.Tensor2D,
  };
}

/** Equation 2's d. [graphs, size] and [size, prototypes] → [graphs, prototypes] */
export function distancesTo(pooled: tf.Tensor2D, prototypes: tf.Tensor2D): tf.Tensor2D {
  // At exactly 0 a root has no gradient.
  return squaredDistances(pooled, prototypes.transpose()).add(1e-6).sqrt() as tf.Tensor2D;
}

/** A softmax over these is each phase's share of one over all distances. [graphs, prototypes] → [graphs, phases] */
export function phaseLogits(distances: tf.Tensor2D): tf.Tensor2D {
  // Equation 2 takes the mean over a phase's prototypes, which sums to 1/K. The sum ranks alike and is a distribution.
  return distances.neg().reshape<tf.Tensor>([distances.shape[0], -1, PER_PHASE]).logSumExp(2) as tf.Tensor2D;
}

/** What a network makes of one graph. */
export interface Encoding {
  embedding: Float32Array;
  /** The newest frame's nodes. */
  nodes: Float32Array[];
  /** To each prototype. */
  distances: Float32Array;
  /** Of each phase. */
  probabilities: Float32Array;
}

/** From embeddings to the logits of phases, with the distances where there are prototypes. */
export type Classifier = (pooled: tf.Tensor2D) => { logits: tf.Tensor2D; distances?: tf.Tensor2D };

export const byPrototypes =
  (prototypes: tf.Tensor2D): Classifier =>
  (pooled) => {
    const distances = distancesTo(pooled, prototypes);
    return { distances, logits: phaseLogits(distances) };
  };

export async function encodeAll(
  encoder: Encoder,
  classify: Classifier,
  views: readonly View[],
  breathe: () => unknown = () => {},
): Promise<Encoding[]> {
  const encodings: Encoding[] = [];
  for (const run of inRuns(views, widthOf(encoder))) {
    const batch = batchOf(at(run, 0).course.inputs, run);
    const counts = run.map(({ course, second }) => course.frames[second]?.classes.length ?? 0);
    const newest = counts.flatMap((count, graph) =>
      Array.from({ length: count }, (_, node) => at(batch.rows, at(batch.graphs.firsts, graph) + node)),
    );
    const results = tf.tidy(() => {
      const { nodes, pooled } = encode(encoder, batch);
      const { logits, distances = logits } = classify(pooled);
      return [pooled, rowsAt(nodes, Int32Array.from(newest)), distances, logits.softmax()];
    });
    const [embeddings = [], nodes = [], distances = [], probabilities = []] = await Promise.all(
      results.map(async (result) => splitRows({ shape: result.shape, values: await result.data<'float32'>() })),
    ).finally(() => tf.dispose(results));
    for (const [graph, count] of counts.entries())
      encodings.push({
        embedding: at(embeddings, graph),
        nodes: nodes.splice(0, count),
        distances: at(distances, graph),
        probabilities: at(probabilities, graph),
      });
    await breathe();
  }
  return encodings;
}
