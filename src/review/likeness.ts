/** "Moments like this one": the nearest in ProtoFlow's embedding. */
import { at } from '../case/arrays';

/** Seconds between the embeddings that a case keeps. Neighbours share nearly all of their window. */
export const EMBEDDING_SPACING = 5;
/** Moments of the same case that are nearer than this are the same one. */
const APART_SECONDS = 60;

export interface Likeness {
  id: string;
  time: number;
  distance: number;
}

/** The nearest moment of each case, the nearest first. `embeddings` are [moments, size], with NaN where there is none. */
export function likeMoments(
  library: Iterable<{ id: string; embeddings?: Float32Array }>,
  from: { id: string; time: number; embedding: Float32Array },
  count: number,
): Likeness[] {
  const size = from.embedding.length;
  const found: Likeness[] = [];
  for (const { id, embeddings = new Float32Array() } of library) {
    let [best, time] = [Infinity, 0];
    for (let moment = 0; moment < embeddings.length / size; moment++) {
      if (id === from.id && Math.abs(moment * EMBEDDING_SPACING - from.time) < APART_SECONDS) continue;
      let squared = 0;
      for (let axis = 0; axis < size; axis++)
        squared += (at(embeddings, moment * size + axis) - at(from.embedding, axis)) ** 2;
      if (squared < best) [best, time] = [squared, moment * EMBEDDING_SPACING];
    }
    if (best < Infinity) found.push({ id, time, distance: Math.sqrt(best) });
  }
  return found.sort((a, b) => a.distance - b.distance).slice(0, count);
}
