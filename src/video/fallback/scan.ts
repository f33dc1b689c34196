import { at } from '../../case/arrays';
import { type Gap, gapsIn, withLostFrames } from '../lost-frames';
import { indexPackets, type PacketIndex } from '../packet-index';
import type { Opening } from '../recording';
import type { Stream } from '../source-index';
import type { Tally } from '../tally';
import { ffprobe } from './probe';

// As in ffmpeg, a longer leap is the recorder's clock being set, and not time passing.
const LONGEST_LEAP = 10;
const LOSS = /Packet corrupt|EBML|exceeds containing master|Truncating packet|asf bad header|invalid (packet|padsize)/i;
const PACKETS = ['-show_entries', 'packet=pts,dts,duration,pos,flags'];

/** Whether a file is a bare run of bytes, with no index: one can start reading it anywhere. */
export const isStreamed = ({ format }: Stream): boolean => format.startsWith('mpeg');

/** Whether the file's own framing shows that some of it is missing. It reads all of it. */
export async function hasLoss(file: Blob, format: Stream['format'], { signal, progressed }: Opening): Promise<boolean> {
  for await (const { entries, log } of ffprobe(file, format, PACKETS, signal)) {
    if (log.some((line) => LOSS.test(line))) return true;
    const place = Number(entries.findLast((entry) => entry.pos)?.pos);
    if (place) progressed?.(place / file.size);
  }
  return false;
}

/** Whether a program stream's packets, which each state their length, fail to follow one another from `start` to `end`. */
async function isBroken(file: Blob, start: number, end: number): Promise<boolean> {
  for (let offset = start; offset < end; ) {
    const header = new DataView(await file.slice(offset, offset + 14).arrayBuffer());
    const code = header.byteLength === 14 ? header.getUint32(0) : 0;
    if (code < 0x1b9 || code > 0x1ff) return true;
    const packLength = header.getUint8(4) >> 6 === 1 ? 14 + (header.getUint8(13) & 7) : 12;
    offset += code === 0x1b9 ? 4 : code === 0x1ba ? packLength : 6 + header.getUint16(4);
  }
  return false;
}

/** ffprobe passes over damage in a program stream without a word, so the bytes round each gap are looked at. */
async function brokenGaps(file: Blob, { keys }: PacketIndex, gaps: Gap[]): Promise<Gap[]> {
  const broken: Gap[] = [];
  for (const gap of gaps) {
    const start = keys.findLast(({ frame }) => frame < gap.before)?.from ?? 0;
    const end = keys.find(({ frame }) => frame >= gap.before)?.place ?? file.size - 14;
    if (await isBroken(file, start, end)) broken.push(gap);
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
  const seconds = (ticks?: string): number => Number(ticks) * stream.tick;
  let [shift, loss, keyPlace] = [0, false, -1];
  let first: number | undefined;
  let last = { time: 0, step: 0 };
  let places = [0, 0, 0];
  for await (const { entries, log } of ffprobe(file, stream.format, PACKETS, signal)) {
    loss ||= log.some((line) => LOSS.test(line));
    for (const { pts, dts, duration, pos, flags } of entries) {
      if (!flags) continue;
      const place = pos === 'N/A' ? undefined : Number(pos);
      let time = dts === 'N/A' ? last.time + last.step : seconds(dts) + shift;
      const leap = first === undefined ? 0 : time - last.time;
      first ??= time;
      // A long stretch of damage leaps too, but then about as many bytes lie between as it would have had.
      const bytesDue = (leap * at(places, 2)) / (last.time - first);
      const isSet = leap < 0 || (leap > LONGEST_LEAP && !((place ?? 0) - at(places, 2) > bytesDue / 4));
      if (isSet && isStreamed(stream)) {
        shift += last.step - leap;
        time = last.time + last.step;
      }
      last = { time, step: seconds(duration) || last.step };
      // A run knows its key frame by its place, and so can start only at one that has a place to itself.
      const isKey = flags.startsWith('K') && place !== undefined && place !== keyPlace;
      if (isKey) keyPlace = place;
      if (place !== undefined && place !== places[2]) places = [...places.slice(1), place];
      const timestamp = pts === 'N/A' ? time + (stream.reorders ? last.step : 0) : seconds(pts) + shift;
      tally.add({ timestamp, duration: last.step, isKey, place, from: at(places, 0) }, at(places, 2) / file.size);
    }
  }
  const index = indexPackets(tally.packets, -Infinity);
  if (!index || stream.format === 'avi') return index;
  if (stream.format === 'mpeg') return withLostFrames(index, await brokenGaps(file, index, gapsIn(index)));
  return loss ? withLostFrames(index, gapsIn(index)) : index;
}
