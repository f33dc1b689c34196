import type { EncodedPacket, EncodedPacketSink } from 'mediabunny';
import { at, countWhile } from '../case/arrays';
import { isDroppable } from './droppable';
import type { PacketIndex } from './packet-index';
import type { Orientation, Picture } from './picture';
import type { Expected, FrameReader } from './recording';

// Enough to keep the decoder busy, and few enough that a hardware decoder's small pool of frames lasts.
const PACKETS_AHEAD = 3;

export interface Track {
  packets: EncodedPacketSink;
  index: PacketIndex;
  config: VideoDecoderConfig;
  orientation: Orientation;
  expected?: Expected;
}

/** One pass of a decoder, forwards from a key frame. */
class Run {
  /** The earliest frame that this run can still give. */
  wanted: number;
  /** How many of the track's packets lie behind it. */
  position: number;
  failure: unknown;
  /** Frames after `wanted` that were left undecoded. */
  readonly skipped = new Set<number>();
  private readonly decoder: VideoDecoder;
  private readonly ready = new Map<number, VideoFrame>();
  private readonly firstFrame: number;
  private newest: number;
  private wake = (): void => {};

  constructor(
    private readonly track: Track,
    private next: EncodedPacket | null,
    position: number,
  ) {
    this.position = position;
    this.wanted = this.firstFrame = at(track.index.frameOfPacket, position);
    this.newest = this.firstFrame - 1;
    this.decoder = new VideoDecoder({
      output: (pixels) => this.receive(pixels),
      error: (error) => {
        this.failure = error;
        this.wake();
      },
    });
    this.decoder.addEventListener('dequeue', () => this.wake());
    this.decoder.configure(track.config);
  }

  async take(frame: number): Promise<VideoFrame> {
    this.dropBefore(frame);
    while (!this.ready.has(frame)) {
      if (this.failure) throw this.failure;
      if (this.newest > frame) throw new Error('The decoder passed over it.');
      if (!this.next) {
        await this.decoder.flush();
        if (!this.ready.has(frame)) throw new Error('The file ends before it.');
      } else if (this.decoder.decodeQueueSize < PACKETS_AHEAD) await this.feed(this.next);
      else await new Promise<void>((resolve) => (this.wake = resolve));
    }
    const pixels = this.ready.get(frame) as VideoFrame;
    this.ready.delete(frame);
    this.wanted = frame + 1;
    return pixels;
  }

  close(): void {
    this.dropBefore(Infinity);
    this.failure ??= new Error('The recording was closed.');
    if (this.decoder.state !== 'closed') this.decoder.close();
    this.wake();
  }

  private async feed(packet: EncodedPacket): Promise<void> {
    const frame = at(this.track.index.frameOfPacket, this.position++);
    // An open group's leading frames lean on the group before, which this run has not decoded.
    if (frame >= this.firstFrame && !this.skips(frame, packet)) {
      // The frame's number rides in its timestamp, safe from rounding and from repeated times.
      this.decoder.decode(
        new EncodedVideoChunk({
          type: frame === this.firstFrame ? 'key' : 'delta',
          timestamp: frame - this.firstFrame,
          data: packet.data,
        }),
      );
    }
    this.next = await this.track.packets.getNextPacket(packet);
  }

  private skips(frame: number, { data }: EncodedPacket): boolean {
    const { index, config, expected } = this.track;
    const unwanted = frame < this.wanted || (frame > this.wanted && expected?.(frame) === false);
    // Without reordering data pictures are counted, so each must come out.
    const skips = unwanted && index.reordered && isDroppable(data, config);
    if (skips && frame > this.wanted) this.skipped.add(frame);
    return skips;
  }

  private receive(pixels: VideoFrame): void {
    // A file can lack its reordering data. Pictures still come out in the right order, so then they are counted.
    this.newest = this.track.index.reordered ? this.firstFrame + pixels.timestamp : this.newest + 1;
    if (this.newest < this.wanted) pixels.close();
    else this.ready.set(this.newest, pixels);
    this.wake();
  }

  private dropBefore(frame: number): void {
    this.wanted = frame;
    for (const skipped of this.skipped) if (skipped < frame) this.skipped.delete(skipped);
    for (const [held, pixels] of this.ready) {
      if (held >= frame) continue;
      pixels.close();
      this.ready.delete(held);
    }
  }
}

/** Decodes exact frames, carrying on from the last read unless a key frame is nearer. */
export class TrackReader implements FrameReader {
  private run: Run | undefined;
  private closed = false;

  constructor(private readonly track: Track) {}

  async read(frame: number): Promise<Picture> {
    try {
      const key = this.keyFor(frame);
      const { run } = this;
      const canGive = run && !run.failure && frame >= run.wanted && !run.skipped.has(frame);
      const carriesOn = canGive && key.packet <= run.position + PACKETS_AHEAD;
      const pixels = await (carriesOn ? run : await this.restart(key)).take(frame);
      return { pixels, orientation: this.track.orientation };
    } catch (cause) {
      this.run?.close();
      throw new Error(`Frame ${frame} cannot be decoded: the recording is damaged there.`, { cause });
    }
  }

  entryPoint(frame: number): number {
    return Math.max(0, this.keyFor(frame).frame);
  }

  close(): void {
    this.closed = true;
    this.run?.close();
  }

  private keyFor(frame: number): PacketIndex['keys'][number] {
    const { keys } = this.track.index;
    return at(keys, countWhile(keys, (key) => key.frame <= frame) - 1);
  }

  private async restart(key: PacketIndex['keys'][number]): Promise<Run> {
    this.run?.close();
    const packet = await this.track.packets.getKeyPacket(key.timestamp);
    if (this.closed) throw new Error('The recording was closed.');
    this.run = new Run(this.track, packet, key.packet);
    return this.run;
  }
}

/** Whether a track's first pictures come out of the decoder in another order than their packets went in. */
export async function decodesOutOfOrder(packets: EncodedPacketSink, config: VideoDecoderConfig): Promise<boolean> {
  const times: number[] = [];
  const output = (pixels: VideoFrame): void => {
    times.push(pixels.timestamp);
    pixels.close();
  };
  // An error also rejects flush().
  const decoder = new VideoDecoder({ output, error: () => {} });
  decoder.configure(config);
  let packet = await packets.getFirstKeyPacket();
  for (let count = 0; packet && count < 25; count++) {
    decoder.decode(packet.toEncodedVideoChunk());
    packet = await packets.getNextPacket(packet);
  }
  await decoder.flush();
  decoder.close();
  return times.some((time, index) => time < (times[index - 1] ?? time));
}
