/** A cache of the CNN's features, so that quick training needs neither the CNN nor the video. No fault here is reported. */
import Dexie, { type Table } from 'dexie';
import type { FeatureCache, FrameFeatures } from '../case/reading';

/** One recording through one CNN, each by its fingerprint. */
export interface FeatureSet {
  recording: string;
  cnn: string;
}

// About fourteen hours of recordings, in a gigabyte.
const MAX_FRAMES = 250_000;

// Apart from the labels, so that its writes never hold theirs up.
const cache = new Dexie('trocar-features') as Dexie & {
  sets: Table<FeatureSet & { frames: number; usedAt: number }, [string, string]>;
  frames: Table<FeatureSet & FrameFeatures, [string, string, number]>;
};
cache.version(1).stores({ sets: '[recording+cnn]', frames: '[recording+cnn+frame]' });

const framesOf = ({ recording, cnn }: FeatureSet): ReturnType<typeof cache.frames.filter> =>
  cache.frames.where('[recording+cnn+frame]').between([recording, cnn, 0], [recording, cnn, Infinity]);

async function drop(set: FeatureSet): Promise<void> {
  await Promise.all([framesOf(set).delete(), cache.sets.delete([set.recording, set.cnn])]);
}

/** Makes room by dropping the sets that were added to longest ago. */
async function keepFeatures(set: FeatureSet, features: readonly FrameFeatures[]): Promise<void> {
  const keep = async (): Promise<void> => {
    const sets = (await cache.sets.toArray()).sort((a, b) => a.usedAt - b.usedAt);
    const own = sets.find(({ recording, cnn }) => recording === set.recording && cnn === set.cnn);
    let total = sets.reduce((sum, { frames }) => sum + frames, features.length);
    for (const other of sets) {
      if (other === own || total <= MAX_FRAMES) continue;
      await drop(other);
      total -= other.frames;
    }
    if (total > MAX_FRAMES) return;
    const known = await cache.frames.bulkGet(features.map(({ frame }) => [set.recording, set.cnn, frame]));
    const added = features.filter((_, index) => !known[index]);
    await cache.frames.bulkPut(added.map((each) => ({ ...set, ...each })));
    await cache.sets.put({ ...set, frames: (own?.frames ?? 0) + added.length, usedAt: Date.now() });
  };
  await cache.transaction('rw', cache.sets, cache.frames, keep).catch(() => {});
}

async function cachedFeatures({ recording, cnn }: FeatureSet, frames: readonly number[]): Promise<FrameFeatures[]> {
  const found: (FrameFeatures | undefined)[] = await cache.frames
    .bulkGet(frames.map((frame) => [recording, cnn, frame]))
    .catch(() => []);
  return found.filter((features) => features !== undefined);
}

export function featureCache(set: FeatureSet): FeatureCache {
  // A live source has no fingerprint yet, and its frames no lasting numbers.
  if (!set.recording) return { get: async () => [], keep: async () => {} };
  return { get: (frames) => cachedFeatures(set, frames), keep: (features) => keepFeatures(set, features) };
}

/** Of one recording, or of all. Says whether there were any. */
export async function forgetFeatures(recording?: string): Promise<boolean> {
  const forget = async (): Promise<boolean> => {
    const sets = await cache.sets.filter((set) => recording === undefined || set.recording === recording).toArray();
    for (const set of sets) await drop(set);
    return sets.length > 0;
  };
  return cache.transaction('rw', cache.sets, cache.frames, forget).catch(() => false);
}
