import { countWhile } from '../../case/arrays';
import { isBrokenProgram, isBrokenTransport } from '../framing';
import { startOf } from '../group-start';
import { unflagFalseKeys } from '../key-frames';
import { type Gap, gapsIn, withLostFrames } from '../lost-frames';
import { indexPackets, type PacketFacts, type PacketIndex } from '../packet-index';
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

// Enough to pass a packet's headers.
const START_BYTES = 4096;

/** An AVI has no reordering data, so its pictures are counted, and an open start leaves some out. */
async function isFalseKey(
  file: Blob,
  { format, codec, reorders }: Stream,
  { place = 0 }: PacketFacts,
): Promise<boolean> {
  if (codec !== 'h264' && codec !== 'hevc') return false;
  const data = new Uint8Array(await file.slice(place, place + START_BYTES).arrayBuffer());
  // One that was copied from an MP4 keeps its units' lengths, in place of start codes.
  const description =
    format === 'avi' && !/^0,0,(0,1$|1,)/.test(data.subarray(0, 4).join()) ? new Uint8Array() : undefined;
  const start = startOf(data, { codec: codec === 'h264' ? 'avc' : codec, description });
  return start === 'gradual' || (start === 'open' && format === 'avi' && reorders);
}

/** Lists a file's packets with ffprobe, which reads all of it but decodes none. */
export async function scan(
  file: Blob,
  stream: Stream,
  tally: Tally,
  opening: Opening,
): Promise<PacketIndex | undefined> {
  const { signal } = opening;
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
  await unflagFalseKeys(tally.packets, (key) => isFalseKey(file, stream, key), opening);
  if (isGuessed) list.settleGuesses();
  const index = indexPackets(tally.packets, -Infinity);
  if (!index) return undefined;
  if (stream.format === 'mpeg' || stream.format === 'mpegts')
    return withLostFrames(index, await brokenGaps(file, stream, index, signal));
  return loss ? withLostFrames(index, gapsIn(index)) : index;
}
