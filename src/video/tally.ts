import { MAX_FRAMES } from '../case/frame-table';
import { indexPackets, type PacketFacts } from './packet-index';
import { imageOf } from './picture';
import type { Opening } from './recording';
import { Refusal } from './refusal';
import { type Track, TrackReader } from './track-reader';

const REPORT_MS = 200;
const PREVIEW_MS = 1500;
const PREVIEW_WIDTH = 640;

/** Gathers a file's packets. If that takes a while, it tells of its progress and shows pictures from along the way. */
export class Tally {
  readonly packets: PacketFacts[] = [];
  private readonly began = performance.now();
  private reported = this.began;
  private nextPreview = 0;

  constructor(
    private readonly track: Track,
    private readonly opening: Opening,
  ) {}

  /** What it returns is the first picture being shown, which is worth holding the count for. */
  add(packet: PacketFacts, share: number): Promise<void> | undefined {
    if (this.packets.push(packet) > MAX_FRAMES)
      throw new Refusal(`has more than ${MAX_FRAMES.toLocaleString('en')} frames. Split it first.`);
    if (!packet.isKey) return undefined;
    const now = performance.now();
    if (now - this.reported < REPORT_MS) return undefined;
    this.reported = now;
    this.opening.signal?.throwIfAborted();
    this.opening.progressed?.(Math.min(1, share));
    const left = (now - this.began) * (1 / share - 1);
    if (!this.opening.previewed || now < this.nextPreview || left < PREVIEW_MS / 2) return undefined;
    const isFirst = this.nextPreview === 0;
    const shown = this.preview(isFirst ? this.packets.find(({ isKey }) => isKey) : packet);
    return isFirst ? shown : undefined;
  }

  private async preview(key?: PacketFacts): Promise<void> {
    const index = key && indexPackets([key], -Infinity);
    if (!index) return;
    this.nextPreview = Infinity;
    const reader = new TrackReader(this.track, index);
    // A fault here is for the opening itself to report.
    const picture = await reader.read(0).catch(() => undefined);
    reader.close();
    if (picture?.damage) picture.pixels.close();
    else if (picture) this.opening.previewed?.(await imageOf(picture, this.track, 'image/jpeg', PREVIEW_WIDTH));
    this.nextPreview = performance.now() + PREVIEW_MS;
  }
}
