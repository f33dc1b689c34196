/** Records where a model's training features lie: as landmarks to rehearse on, and as the ground that they span. */
import * as tf from '@tensorflow/tfjs';
import seedrandom from 'seedrandom';
import { at, sampleOf } from '../../case/arrays';
import { matrixOf, rowsOf, splitRows, stackRows, vectorOf } from '../../tensor/dense';
import { kMeans } from '../../tensor/k-means';
import { loadTensor, type Tensors } from '../../tensor/weights';
import { strangeness } from '../ground';

const LANDMARKS = { first: 128, added: 32, most: 256 };
const FAMILIAR_SHARE = 0.95;

export function landmarksOf(tensors: Tensors): Float32Array[] {
  const stored = tensors.get('ground.landmarks');
  return stored ? splitRows(stored) : [];
}

const dot = (a: Float64Array, b: Float64Array): number =>
  a.reduce((sum, value, index) => sum + value * (b[index] as number), 0);

/** Gram and Schmidt's method. tfjs's own runs in 32 bits, and cannot pass over a row that adds no direction. */
function orthonormal(rows: readonly Float32Array[]): Float64Array[] {
  const basis: Float64Array[] = [];
  for (const row of rows) {
    const rest = Float64Array.from(row);
    const whole = dot(rest, rest);
    for (const direction of basis) {
      const along = dot(rest, direction);
      for (let index = 0; index < rest.length; index++) (rest[index] as number) -= along * (direction[index] as number);
    }
    const left = dot(rest, rest);
    if (left > 1e-8 * whole) basis.push(rest.map((value) => value / Math.sqrt(left)));
  }
  return basis;
}

/** Adds `training` to the ground in `tensors`, if there is one. Its first landmarks and its latest stay. */
export async function fitGround(
  tensors: Tensors,
  training: readonly Float32Array[],
  heldOut: readonly Float32Array[],
): Promise<Tensors> {
  const old = landmarksOf(tensors);
  const seeds = sampleOf(
    [...training.keys()],
    old.length > 0 ? LANDMARKS.added : LANDMARKS.first,
    seedrandom('ground'),
  );
  const centres = await rowsOf(tf.tidy(() => kMeans(stackRows(training), seeds)));
  const later = [...old.slice(LANDMARKS.first), ...centres].slice(LANDMARKS.first - LANDMARKS.most);
  const landmarks = [...old.slice(0, LANDMARKS.first), ...later];
  const stored = (rows: readonly ArrayLike<number>[]): ReturnType<typeof matrixOf> =>
    matrixOf(rows.length, at(training, 0).length, (row, column) => at(at(rows, row), column));
  const basis = stored(orthonormal(landmarks));

  const strange = tf.tidy(() => strangeness(loadTensor(basis), stackRows(heldOut)));
  const sorted = Float32Array.from(await strange.data().finally(() => strange.dispose())).sort();
  const limit = Math.max(
    at(sorted, Math.floor(FAMILIAR_SHARE * sorted.length)),
    tensors.get('ground.limit')?.values[0] ?? 0,
  );
  return new Map([
    ['ground.landmarks', stored(landmarks)],
    ['ground.basis', basis],
    ['ground.limit', vectorOf(1, () => limit)],
  ]);
}
