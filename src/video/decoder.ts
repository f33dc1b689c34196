import type { EncodedPacket } from 'mediabunny';
import { at } from '../case/arrays';
import { deinterlaced } from './deinterlace';
import type { Packets } from './field-pairs';
import { startOf } from './group-start';
import { isDroppable } from './h264';
import { type Key, nextKeyFrame, type PacketIndex } from './packet-index';
import type { Expected } from './recording';
import type { Decoder, Run } from './track-reader';

// Enough to keep the decoder busy, and few enough that a hardware decoder's small pool of frames lasts.
const PACKETS_AHEAD = 3;

interface Coded {
  packets: Packets;
  config: VideoDecoderConfig;
  isInterlaced: boolean;
}

class BrowserRun implements Run {
  /** The earliest frame that this run can still give. */
  private wanted: number;
  /** How many of the track's packets lie behind it. */
  private position: number;
  private failure: unknown;
  /** Frames after `wanted` that were left undecoded. */
  private readonly skipped = new Set<number>();
  private readonly decoder: VideoDecoder;
  private readonly ready = new Map<number, VideoFrame>();
  private readonly firstFrame: number;
  private readonly beganOpen: boolean;
  /** Without reordering data, the frames whose packets have gone in and whose pictures have not come out. */
  private readonly owed: number[] = [];
  private newest: number;
  private wake = (): void => {};

  constructor(
    private readonly track: Coded & { index: PacketIndex; expected?: Expected },
    private next: EncodedPacket | null,
    position: number,
  ) {
    this.position = position;
    this.wanted = this.firstFrame = at(track.index.frameOfPacket, position);
    this.newest = this.firstFrame - 1;
    this.beganOpen = (startOf(next?.data ?? new Uint8Array(), track.config) ?? 'closed') !== 'closed';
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

  reaches(frame: number, key: Key): boolean {
    const canGive = this.ready.has(frame) || (!this.failure && frame >= this.wanted && !this.skipped.has(frame));
    return canGive && key.packet <= this.position + PACKETS_AHEAD;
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
    return this.track.isInterlaced ? deinterlaced(pixels) : pixels;
  }

  falseStart(): number | undefined {
    // Chromium's decoder stops where a picture releases one from before the run began, as x264's often do.
    const isEarly = this.newest < nextKeyFrame(this.track.index, this.firstFrame);
    return this.beganOpen && isEarly ? this.firstFrame : undefined;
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
      if (!this.track.index.reordered) this.owed.push(frame);
      // The frame's number rides in its timestamp, safe from rounding and from repeated times.
      this.decoder.decode(
        new EncodedVideoChunk({
          type: frame === this.firstFrame ? 'key' : 'delta',
          timestamp: frame - this.firstFrame,
          data: packet.data,
        }),
      );
    }
    const isLast = this.position === this.track.index.frameOfPacket.length;
    this.next = isLast ? null : await this.track.packets.getNextPacket(packet);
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
    this.newest = this.owed.shift() ?? this.firstFrame + pixels.timestamp;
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

/** WebCodecs. */
export function browserDecoder(coded: Coded): Decoder {
  return async (index, key, { careful, expected }) => {
    // What a graphics card's decoder fails on may not be the file's fault.
    const software: VideoDecoderConfig = { ...coded.config, hardwareAcceleration: 'prefer-software' };
    const config = careful && (await VideoDecoder.isConfigSupported(software)).supported ? software : coded.config;
    const packet = await coded.packets.getKeyPacket(key.timestamp);
    if (packet?.timestamp !== key.timestamp) throw new Error('Its key frame is not where the index has it.');
    return new BrowserRun({ ...coded, config, index, expected }, packet, key.packet);
  };
}

/** Whether a track's first pictures come out of the decoder in another order than their packets went in. */
export async function decodesOutOfOrder(packets: Packets, config: VideoDecoderConfig): Promise<boolean> {
  const times: number[] = [];
  const output = (pixels: VideoFrame): void => {
    times.push(pixels.timestamp);
    pixels.close();
  };
  // An error also rejects flush().
  const decoder = new VideoDecoder({ output, error: () => {} });
  decoder.configure(config);
  let packet = await packets.getFirstPacket();
  while (packet && packet.type !== 'key') packet = await packets.getNextPacket(packet);
  for (let count = 0; packet && count < 25; count++) {
    decoder.decode(packet.toEncodedVideoChunk());
    packet = await packets.getNextPacket(packet);
  }
  await decoder.flush();
  decoder.close();
  return times.some((time, index) => time < (times[index - 1] ?? time));
}
