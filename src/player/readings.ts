import { LRUCache } from 'lru-cache';
import type { FrameReading } from '../case/reading';
import type { Picture } from '../video/picture';
import type { Decoded } from './reel';

/** Analyses a frame, and closes `picture`. In a hurry, it may give a provisional reading. */
export type Analyst = (frame: number, picture: Picture, hurry: boolean) => Promise<FrameReading>;

const KEPT = 256;
const MOST_AT_ONCE = 4;

/** Recent readings with their maps, and the requests under way. */
export class Readings {
  /** Milliseconds that each frame adds to the wait, smoothed. */
  cost = 0;
  private lastArrival = 0;
  private readonly pending = new Set<number>();
  /** The reading that arrived last. */
  latest: FrameReading | undefined;
  private readonly failed = new Set<number>();
  private closed = false;
  private readonly kept = new LRUCache<number, FrameReading>({
    max: KEPT,
    dispose: (reading) => reading.maps?.close(),
  });

  constructor(private readonly analyst: Analyst) {}

  get underWay(): number {
    return this.pending.size;
  }

  get busy(): boolean {
    return this.pending.size >= Math.min(MOST_AT_ONCE, navigator.hardwareConcurrency);
  }

  /** Whether a frame has no reading and none on its way. For `exact`, a provisional one does not count. */
  lacks(frame: number, exact: boolean): boolean {
    const reading = this.of(frame);
    return !this.pending.has(frame) && !this.failed.has(frame) && (!reading || (exact && reading.provisional));
  }

  of(frame: number): FrameReading | undefined {
    return this.kept.get(frame);
  }

  async request({ frame, picture }: Decoded, hurry: boolean): Promise<void> {
    this.pending.add(frame);
    const asked = performance.now();
    const reading = await this.analyst(frame, { ...picture, pixels: picture.pixels.clone() }, hurry)
      .catch((error: unknown) => {
        this.failed.add(frame);
        throw error;
      })
      .finally(() => this.pending.delete(frame));
    if (this.closed) return reading.maps?.close();
    const arrival = performance.now();
    if (hurry) this.cost += (this.cost ? 0.2 : 1) * (arrival - Math.max(asked, this.lastArrival) - this.cost);
    this.lastArrival = arrival;
    this.kept.set(frame, reading);
    this.latest = reading;
  }

  close(): void {
    this.closed = true;
    this.kept.clear();
  }
}
