import { LRUCache } from 'lru-cache';
import type { FrameReading } from '../case/reading';
import type { Picture } from '../video/picture';
import type { Decoded } from './reel';

/** Analyses a frame, and closes `picture`. In a hurry, it may give a provisional reading. */
export type Analyst = (frame: number, picture: Picture, hurry: boolean) => Promise<FrameReading>;

const KEPT = 256;

/** Recent readings with their maps, and the one request that may be under way. */
export class Readings {
  /** Milliseconds from asking to having, smoothed. */
  delay = 0;
  busy = false;
  /** The reading that arrived last. */
  latest: FrameReading | undefined;
  private closed = false;
  private readonly kept = new LRUCache<number, FrameReading>({
    max: KEPT,
    dispose: (reading) => reading.maps?.close(),
  });

  constructor(private readonly analyst: Analyst) {}

  of(frame: number): FrameReading | undefined {
    return this.kept.get(frame);
  }

  /** After a failure it stays busy, so that the same fault is not met on every frame. */
  async request({ frame, picture }: Decoded, hurry: boolean): Promise<void> {
    this.busy = true;
    const asked = performance.now();
    const reading = await this.analyst(frame, { ...picture, pixels: picture.pixels.clone() }, hurry);
    if (this.closed) return reading.maps?.close();
    if (hurry) this.delay += 0.2 * (performance.now() - asked - this.delay);
    this.kept.set(frame, reading);
    this.latest = reading;
    this.busy = false;
  }

  close(): void {
    this.closed = true;
    this.kept.clear();
  }
}
