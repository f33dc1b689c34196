import * as tf from '@tensorflow/tfjs';
import { LRUCache } from 'lru-cache';
import { fillWindow, type Grid } from '../case/grid';
import type { FrameReading } from '../case/reading';
import { samplerFor } from '../tensor/pictures';
import type { Picture } from '../video/picture';
import type { FrameReader, Recording } from '../video/recording';
import type { Encoded, Network } from './network';

// 25 seconds of grid: enough for stepping about near the playhead.
const CACHED_FRAMES = 128;

export interface ReadOptions {
  /** The frame's pixels, when the caller has them already. The caller closes them. */
  picture?: Picture;
  /** Do without earlier frames that are not cached, and mark the result provisional. */
  hurry?: boolean;
  withMaps?: boolean;
}

/** Runs LapTool-Net along a recording, keeping grid frames' features for the windows that follow. One read at a time. */
export class Sequence {
  private network: Network | undefined;
  private readonly reader: FrameReader;
  private readonly features = new LRUCache<number, tf.Tensor2D>({
    max: CACHED_FRAMES,
    dispose: (tensor) => tensor.dispose(),
  });

  constructor(
    recording: Recording,
    private readonly grid: Grid,
  ) {
    this.reader = recording.reader();
  }

  async read(network: Network, frame: number, options: ReadOptions = {}): Promise<FrameReading> {
    const { picture, hurry = false, withMaps = false } = options;
    if (network !== this.network) this.features.clear();
    this.network = network;
    const wanted = this.grid.before(frame);
    for (const earlier of wanted) {
      if (!this.features.get(earlier) && !hurry) tf.dispose(await this.encode(network, earlier));
    }
    const current = await this.encode(network, frame, picture);
    try {
      const earlier = wanted.flatMap((gridFrame) => this.features.get(gridFrame) ?? []);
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

  private async encode(network: Network, frame: number, given?: Picture): Promise<Encoded> {
    const picture = given ?? (await this.reader.read(frame));
    try {
      const encoded = network.encode(await samplerFor(picture));
      if (this.grid.has(frame)) this.features.set(frame, encoded.features.clone());
      return encoded;
    } finally {
      if (!given) picture.pixels.close();
    }
  }
}
