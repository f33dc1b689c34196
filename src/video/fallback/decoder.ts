import { at, countWhile, remembered } from '../../case/arrays';
import { nearestEdge } from '../../case/frame-table';
import { keepTopField } from '../deinterlace';
import type { Key, PacketIndex } from '../packet-index';
import { frameOf } from '../picture';
import type { Stream } from '../source-index';
import type { Decoder, Run } from '../track-reader';
import { FrameLog, type Logged } from './frame-log';
import { INPUT, inputOptions, isStreamed } from './probe';
import { Process } from './process';

// Starting afresh takes about as long as decoding this many.
const FRAMES_A_START = 10;
// ffmpeg seeks 3/23 s early in some containers, which would cost a whole group of pictures.
const SEEK_MARGIN = 0.14;

/** The frames whose packets have a place in the file to themselves. */
const framesByPlace = remembered(({ places = new Float64Array(), frameOfPacket }: PacketIndex) => {
  const frames = new Map<number, number | undefined>();
  places.forEach((place, packet) => {
    frames.set(place, frames.has(place) ? undefined : at(frameOfPacket, packet));
  });
  return frames;
});

function planesOf({ width, height }: Stream): { layout: PlaneLayout[]; bytes: number } {
  const [luma, stride] = [width * height, Math.ceil(width / 2)];
  const chroma = stride * Math.ceil(height / 2);
  const layout = [
    { offset: 0, stride: width },
    { offset: luma, stride },
    { offset: luma + chroma, stride },
  ];
  return { layout, bytes: luma + 2 * chroma };
}

/** Options that have ffmpeg begin at `key` or a little before. Where it really began, its frames tell. */
function seekOptions(stream: Stream, { keys }: PacketIndex, key: Key): string[] {
  if (isStreamed(stream)) return ['-skip_initial_bytes', String(key.from), '-analyzeduration', '500000'];
  const room = (keys[keys.indexOf(key) + 1]?.timestamp ?? Infinity) - key.timestamp;
  const time = key.timestamp + stream.lead + Math.min(SEEK_MARGIN, room / 4);
  return key.packet === 0 && keys.length > 1
    ? []
    : ['-noaccurate_seek', '-seek_timestamp', '1', '-ss', time.toFixed(6)];
}

class FallbackRun implements Run {
  private readonly process: Process;
  private readonly log: FrameLog;
  /** The number of the latest picture, once a key frame has shown where the run is. */
  private newest: number | undefined;
  private lastKey: Key | undefined;
  private isPastKey = false;

  constructor(
    file: Blob,
    private readonly stream: Stream,
    private readonly index: PacketIndex,
    key: Key,
  ) {
    this.log = new FrameLog(isStreamed(stream));
    const { format, id, width, height } = stream;
    const args = [
      ...['-nostdin', '-nostats', '-hide_banner', '-copyts', '-noautorotate'],
      ...[...inputOptions(format), ...seekOptions(stream, index, key), '-i', INPUT],
      ...['-map', format === 'mpeg' || format === 'mpegts' ? `0:i:${id}` : '0:V:0', '-fps_mode', 'passthrough'],
      ...['-vf', `scale=${width}:${height}:interl=-1:flags=bilinear,format=yuv420p|yuvj420p,showinfo=checksum=0`],
      ...['-flush_packets', '1', '-f', 'rawvideo', 'pipe:1'],
    ];
    this.process = new Process({ program: 'ffmpeg', args, file, chunkBytes: planesOf(stream).bytes });
  }

  reaches(frame: number, key: Key): boolean {
    return this.newest !== undefined && frame > this.newest && key.frame <= this.newest + FRAMES_A_START;
  }

  async take(frame: number): Promise<VideoFrame> {
    const { layout, bytes } = planesOf(this.stream);
    while (true) {
      const chunk = await this.process.next();
      const logged = chunk?.bytes.length === bytes && this.log.next(chunk.log);
      if (!logged) throw new Error('The file ends before it.');
      this.newest = this.numberOf(logged);
      if (this.newest === undefined || this.newest < frame) continue;
      if (this.newest > frame || logged.isDamaged) throw new Error('The decoder could not make it out.');
      if (logged.isInterlaced) keepTopField(chunk.bytes.buffer, layout);
      const { width: codedWidth, height: codedHeight } = this.stream;
      return frameOf(chunk.bytes.buffer, { format: 'I420', codedWidth, codedHeight, colorSpace: logged.colorSpace });
    }
  }

  close(): void {
    this.process.stop();
  }

  /** A picture is known by its packet's place or time where that is sure, and is otherwise the one after the last. */
  private numberOf({ ticks, place, isKey }: Logged): number | undefined {
    const { index, stream, newest } = this;
    const time = ticks * stream.tick - stream.lead;
    // A file can lack its reordering data. Pictures still come out in the right order, so then they are counted.
    const isOrdered = index.reordered || !stream.reorders;
    this.isPastKey ||= isKey;
    const mayBeKey = isStreamed(stream) ? this.isPastKey : isKey;
    const key = mayBeKey && (isOrdered || index.places || newest === undefined) ? this.keyAt(place, time) : undefined;
    if (key && key !== this.lastKey) {
      this.lastKey = key;
      return key.frame;
    }
    if (newest === undefined) return undefined;
    if (!isOrdered) return newest + 1;
    const known = index.places ? framesByPlace(index).get(place) : nearestEdge(index.table, time - index.start);
    // Frames that an edit list hides have no time in the table.
    const isHidden = !index.places && time - index.start < -stream.tick / 2;
    return known === undefined || isHidden ? newest + 1 : Math.max(newest + 1, known);
  }

  private keyAt(place: number, time: number): Key | undefined {
    const { keys, places } = this.index;
    const lateness = (key: Key): number => (places ? (key.place as number) - place : key.timestamp - time);
    const slack = places ? 0.5 : 0.002;
    const key = keys[countWhile(keys, (each) => lateness(each) < -slack)];
    return key && lateness(key) <= slack ? key : undefined;
  }
}

/** ffmpeg, which reads the file itself and hands over raw pictures. */
export function fallbackDecoder(file: Blob, stream: Stream): Decoder {
  return async (index, key, { careful }) => {
    // A seek can overshoot, or land after headers that the pictures need.
    const earlier = at(index.keys, Math.max(0, index.keys.indexOf(key) - (careful ? 1 : 0)));
    return new FallbackRun(file, stream, index, earlier);
  };
}
