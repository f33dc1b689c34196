/** The frames behind examples: as features, or as pictures for the CNN to learn from. */
import * as tf from '@tensorflow/tfjs';
import { pMapIterable } from 'p-map';
import PQueue from 'p-queue';
import { at, grouped } from '../../case/arrays';
import { Grid } from '../../case/grid';
import type { FeatureCache, FrameFeatures } from '../../case/reading';
import { withSampler } from '../../tensor/pictures';
import type { InputSpec, Sampler } from '../../tensor/sampler';
import { openRecording } from '../../video/open';
import type { Source } from '../../video/recording';
import { type Engine, URGENCY } from '../engine';
import type { Network } from '../network';
import { pixelsToKeep, toJpeg } from './augment';
import type { Example, LabelledCase } from './examples';

const KEEP_EVERY = 200;

/** By a recording's fingerprint, its features under the CNN that the engine holds. */
export type CacheOf = (recording: string) => FeatureCache;

/** An example's window, oldest first. */
export type WindowOf<Item> = (example: Example) => Item[];

/** Is awaited after each frame. */
export type Gathered = (done: number, total: number) => unknown;

export class Footage {
  private readonly grids: Grid[];
  private readonly damaged: Set<number>[];

  /** `sources` is by fingerprint. A recording is opened only for frames that are not cached. */
  constructor(
    private readonly engine: Engine,
    private readonly cases: readonly LabelledCase[],
    private readonly sources: ReadonlyMap<string, Source>,
  ) {
    this.grids = cases.map(({ table }) => new Grid(table));
    this.damaged = cases.map(() => new Set());
  }

  /** Of examples that have been gathered, those with a picture for their own frame. */
  intact(examples: readonly Example[]): Example[] {
    return examples.filter(({ from, frame }) => !at(this.damaged, from).has(frame));
  }

  async features(
    examples: readonly Example[],
    gathered: Gathered,
    cacheOf?: CacheOf,
  ): Promise<WindowOf<FrameFeatures>> {
    const found = this.cases.map(() => new Map<number, FrameFeatures>());
    const missing = this.framesOf(examples);
    for (const [from, frames] of missing) {
      const known = at(found, from);
      const { fingerprint } = at(this.cases, from);
      // A black frame may stand in for a damaged one, and only the recording can tell. Without that, it counts as one.
      for (const features of (await cacheOf?.(fingerprint).get(frames)) ?? []) {
        if (features.black && this.sources.has(fingerprint)) continue;
        known.set(features.frame, features);
        if (features.black) at(this.damaged, from).add(features.frame);
      }
      missing.set(
        from,
        frames.filter((frame) => !known.has(frame)),
      );
    }
    const encode = async (
      network: Network,
      sampled: ReturnType<Network['prepare']>,
    ): Promise<Omit<FrameFeatures, 'frame'>> => {
      const encoded = await network.encode(sampled);
      const [pooled, [lit]] = await Promise.all([encoded.pooled.data<'float32'>(), encoded.lit.data()]).finally(() =>
        tf.dispose(encoded),
      );
      return { pooled, black: !lit };
    };
    const unkept: FrameFeatures[] = [];
    for await (const { from, frame, made, isLast } of this.each(
      missing,
      (network, sample) => network.prepare(sample),
      encode,
      gathered,
    )) {
      at(found, from).set(frame, { frame, ...made });
      if (unkept.push({ frame, ...made }) < KEEP_EVERY && !isLast) continue;
      const kept = unkept.splice(0);
      await cacheOf?.(at(this.cases, from).fingerprint).keep(kept);
    }
    return this.windowsIn(found);
  }

  async pictures(examples: readonly Example[], input: InputSpec, gathered: Gathered): Promise<WindowOf<Blob>> {
    const found = this.cases.map(() => new Map<number, Blob>());
    const crop = (network: Network, sample: Sampler): tf.Tensor3D =>
      tf.tidy(() => pixelsToKeep(sample, network.findContent(sample).area, input));
    const compress = (_: Network, pixels: tf.Tensor3D): Promise<Blob> => toJpeg(pixels).finally(() => pixels.dispose());
    for await (const { from, frame, made } of this.each(this.framesOf(examples), crop, compress, gathered))
      at(found, from).set(frame, made);
    return this.windowsIn(found);
  }

  private windowFrames({ from, frame }: Example): number[] {
    return at(this.grids, from).windowOf(frame);
  }

  private framesOf(examples: readonly Example[]): Map<number, number[]> {
    const rising = (own: Example[]): number[] =>
      [...new Set(own.flatMap((example) => this.windowFrames(example)))].sort((a, b) => a - b);
    return new Map([...grouped(examples, ({ from }) => from)].map(([from, own]) => [from, rising(own)]));
  }

  private windowsIn<Item>(found: Map<number, Item>[]): WindowOf<Item> {
    return (example) => this.windowFrames(example).map((frame) => at(found, example.from).get(frame) as Item);
  }

  /** Decodes the frames of each case in turn, and has the engine's lanes make something of them. */
  private async *each<Sampled, Made>(
    wanted: Map<number, number[]>,
    take: (network: Network, sample: Sampler) => Sampled,
    make: (network: Network, sampled: Sampled) => Promise<Made>,
    gathered: Gathered,
  ): AsyncGenerator<{ from: number; frame: number; made: Made; isLast: boolean }> {
    const needed = [...wanted].filter(([, frames]) => frames.length > 0);
    const lacking = needed
      .map(([from]) => at(this.cases, from))
      .filter(({ fingerprint }) => !this.sources.has(fingerprint));
    if (lacking.length > 0)
      throw new Error(
        `Trocar keeps no copy of a video. Find the recordings first, for: ${lacking.map(({ title }) => title).join(', ')}.`,
      );
    const total = needed.reduce((sum, [, frames]) => sum + frames.length, 0);
    let done = 0;
    for (const [from, frames] of needed) {
      const recording = await openRecording(this.sources.get(at(this.cases, from).fingerprint) as Source);
      const reader = recording.reader();
      const decoding = new PQueue({ concurrency: 1 });
      const read = async (frame: number): Promise<{ frame: number; made: Made }> => {
        const picture = await decoding.add(() => reader.read(frame));
        if (picture.damage) at(this.damaged, from).add(frame);
        const job = async (network: Network): Promise<Made> =>
          make(network, await withSampler(picture, (sample) => take(network, sample)));
        return { frame, made: await this.engine.run(URGENCY.wholeCase, job).finally(() => picture.pixels.close()) };
      };
      try {
        for await (const result of pMapIterable(frames, read, { concurrency: this.engine.lanes })) {
          yield { from, ...result, isLast: result.frame === frames.at(-1) };
          await gathered(++done, total);
        }
      } finally {
        reader.close();
        recording.close();
      }
    }
  }
}
