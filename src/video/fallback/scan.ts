import { countWhile } from '../../case/arrays';
import { isBrokenProgram, isBrokenTransport } from '../framing';
import { type Gap, gapsIn, withLostFrames } from '../lost-frames';
import { indexPackets, type PacketIndex } from '../packet-index';
import type { Opening } from '../recording';
import type { Stream } from '../source-index';
import type { Tally } from '../tally';
import { PacketList } from './packet-list';
import { ffprobe, isStreamed } from './probe';

const LOSS = /EBML|exceeds containing master|Truncating packet|ff asf (bad header|skip)|invalid (packet|padsize)/i;
const PACKETS = ['-show_entries', 'packet=pts,dts,duration,size,pos,flags'];

/** Whether ffprobe, reading all of a Matroska file, finds that some of it is missing. */
export async function isBrokenMatroska(file: Blob, { signal, progressed }: Opening): Promise<boolean> {
  for await (const { entries, log } of ffprobe(file, 'matroska', PACKETS, signal)) {
    if (log.some((line) => LOSS.test(line))) return true;
    const place = Number(entries.findLast((entry) => entry.pos)?.pos);
    if (place) progressed?.(place / file.size);
  }
  return false;
}

async function brokenGaps(file: Blob, { format }: Stream, index: PacketIndex, signal?: AbortSignal): Promise<Gap[]> {
  const isBroken = format === 'mpeg' ? isBrokenProgram : isBrokenTransport;
  const broken: Gap[] = [];
  for (const gap of gapsIn(index)) {
    signal?.throwIfAborted();
    const keysBefore = (frame: number): number => countWhile(index.keys, (key) => key.frame < frame);
    // To the second key frame after it, since frames shown just before the first are stored after it.
    const [first, last] = [index.keys[keysBefore(gap.start) - 1], index.keys[keysBefore(gap.end) + 1]];
    if (await isBroken(file.slice(first?.place, last?.place))) broken.push(gap);
  }
  return broken;
}

/** Lists a file's packets with ffprobe, which reads all of it but decodes none. */
export async function scan(
  file: Blob,
  stream: Stream,
  tally: Tally,
  signal?: AbortSignal,
): Promise<PacketIndex | undefined> {
  // MPEG's streams may leave out a packet's time, and ffprobe works it out right only for the older codecs.
  const isGuessed = isStreamed(stream) && ['h264', 'hevc'].includes(stream.codec);
  const list = new PacketList(stream);
  let loss = false;
  const options = isGuessed ? [...PACKETS, '-fflags', '-genpts'] : PACKETS;
  for await (const { entries, log } of ffprobe(file, stream.format, options, signal)) {
    loss ||= log.some((line) => LOSS.test(line));
    for (const entry of entries) {
      const packet = list.add(entry);
      if (packet) await tally.add(packet, list.place / file.size);
    }
  }
  if (isGuessed) list.settleGuesses();
  const index = indexPackets(tally.packets, -Infinity);
  if (!index) return undefined;
  if (stream.format === 'mpeg' || stream.format === 'mpegts')
    return withLostFrames(index, await brokenGaps(file, stream, index, signal));
  return loss ? withLostFrames(index, gapsIn(index)) : index;
}
