/** "Moments like this one": the nearest in ProtoFlow's embedding. */
import { squaredGap } from '../case/numbers';
import type { Label } from '../case/vocabulary';
import type { Outline } from '../protoflow/workflow';
import { type Basis, basisOf, type Chronicle, instant, labelsAt, trackOf } from './chronicle';

/** Seconds between the embeddings that a case keeps. Neighbours share nearly all of their window. */
const SPACING = 5;
/** Moments of the same case that are nearer than this are the same one. */
const APART_SECONDS = 60;
const MOST_ALIKE = 12;

export interface Embedded {
  id: string;
  title: string;
  chronicle: Chronicle;
  /** From `thinned`. */
  embeddings?: Float32Array;
}

export interface Likeness extends Pick<Embedded, 'id' | 'title'> {
  time: number;
  distance: number;
  /** Its phase, and the tools in view. */
  labels: Label[];
  basis?: Basis;
}

export interface Example {
  id: string;
  time: number;
  embedding: Float32Array;
}

type Embeddings = Pick<Outline, 'embeddings' | 'chapters'>;

export function embeddingAt({ embeddings, chapters }: Embeddings, second: number): Float32Array {
  const size = embeddings.length / chapters.length;
  return embeddings.slice(second * size, (second + 1) * size);
}

export function thinned({ embeddings, chapters }: Embeddings): Float32Array {
  const size = embeddings.length / chapters.length;
  return embeddings.filter((_, index) => Math.floor(index / size) % SPACING === 0);
}

/** A second with no embedding holds NaN, and is never the nearest. */
function nearestIn(
  { id, embeddings = new Float32Array() }: Embedded,
  example: Example,
): Pick<Likeness, 'time' | 'distance'> {
  const size = example.embedding.length;
  let [best, time] = [Infinity, 0];
  for (let moment = 0; moment < embeddings.length / size; moment++) {
    if (id === example.id && Math.abs(moment * SPACING - example.time) < APART_SECONDS) continue;
    const squared = squaredGap(example.embedding, embeddings, moment * size);
    if (squared < best) [best, time] = [squared, moment * SPACING];
  }
  return { time, distance: Math.sqrt(best) };
}

/** The nearest moment of each case, the nearest first. */
export function likeMoments(library: readonly Embedded[], example: Example): Likeness[] {
  return library
    .map((embedded) => ({ embedded, ...nearestIn(embedded, example) }))
    .filter(({ distance }) => distance < Infinity)
    .sort((a, b) => a.distance - b.distance)
    .slice(0, MOST_ALIKE)
    .map(({ embedded: { id, title, chronicle }, time, distance }) => ({
      id,
      title,
      time,
      distance,
      labels: labelsAt(chronicle, time),
      basis: basisOf(
        chronicle.labels.map((label) => trackOf(chronicle, label)),
        [instant(time)],
      ),
    }));
}
