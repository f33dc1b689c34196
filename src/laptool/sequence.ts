import * as tf from '@tensorflow/tfjs';
import { LRUCache } from 'lru-cache';
import PQueue from 'p-queue';
import { fillWindow, type Grid } from '../case/grid';
import type { FrameReading } from '../case/reading';
import { withSampler } from '../tensor/pictures';
import type { Picture } from '../video/picture';
import type { FrameReader, Recording } from '../video/recording';
import type { Encoded, Network, Prepared } from './network';

// 25 seconds of grid: enough for stepping about near the playhead, and more than all reads under way can need.
const CACHED_FRAMES = 128;

export interface ReadOptions {
  /** The frame's pixels, when the caller has them already. The caller closes them. */
  picture?: Picture;
  /** Do without earlier frames that are not cached, and mark the result provisional. */
  hurry?: boolean;
  withMaps?: boolean;
}

/** Runs LapTool-Net along a recording, keeping grid frames' features for the windows that follow. Reads may overlap. */
export class Sequence {
  private network: Network | undefined;
  private readonly reader: FrameReader;
  private readonly decoding = new PQueue({ concurrency: 1 });
  private readonly features = new LRUCache<number, Promise<tf.Tensor2D>>({
    max: CACHED_FRAMES,
    dispose: (features) => features.then(tf.dispose, () => {}),
  });

  constructor(
    recording: Recording,
    private readonly grid: Grid,
    offGrid?: ReadonlySet<number>,
  ) {
    this.reader = recording.reader((frame) => grid.has(frame) || Boolean(offGrid?.has(frame)));
  }

  async read(network: Network, frame: number, options: ReadOptions = {}): Promise<FrameReading> {
    const { picture, hurry = false, withMaps = false } = options;
    if (network !== this.network) this.features.clear();
    this.network = network;
    const wanted = this.grid.before(frame);
    const known = wanted.flatMap(
      (earlier) => this.features.get(earlier) ?? (hurry ? [] : this.fetch(network, earlier)),
    );
    const encoding = this.encode(network, frame, picture);
    if (this.grid.has(frame) && !this.features.has(frame)) this.keep(frame, encoding);
    const current = await encoding;
    try {
      const earlier = await Promise.all(known);
      const reading = await network.read(current, fillWindow(earlier, current.features), withMaps);
      return { ...reading, frame, provisional: earlier.length < wanted.length };
    } finally {
      tf.dispose(current);
    }
  }

  close(): void {
    this.features.clear();
    this.reader.close();
  }

  /** The features of a frame that is needed only as part of a window. */
  private fetch(network: Network, frame: number): Promise<tf.Tensor2D> {
    const encoding = this.encode(network, frame);
    const features = this.keep(frame, encoding);
    encoding.then(tf.dispose, () => {});
    return features;
  }

  private keep(frame: number, encoding: Promise<Encoded>): Promise<tf.Tensor2D> {
    const features = encoding.then((encoded) => encoded.features.clone());
    this.features.set(frame, features);
    features.catch(() => this.features.peek(frame) === features && this.features.delete(frame));
    return features;
  }

  private async encode(network: Network, frame: number, given?: Picture): Promise<Encoded> {
    const prepare = (picture: Picture): Promise<Prepared> => withSampler(picture, (sample) => network.prepare(sample));
    const decodeAndPrepare = async (): Promise<Prepared> => {
      const picture = await this.reader.read(frame);
      return prepare(picture).finally(() => picture.pixels.close());
    };
    return network.encode(await (given ? prepare(given) : this.decoding.add(decodeAndPrepare)));
  }
}
