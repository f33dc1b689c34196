import { at, countWhile } from '../case/arrays';
import type { SourceIndex } from './source-index';

export interface PacketFacts {
  timestamp: number;
  duration: number;
  isKey: boolean;
  /** Its byte in the file, and one a little earlier to start reading from, where the lister tells. */
  place?: number;
  from?: number;
}

/** Frames and their packets. Frames before 0 are the ones that an edit list hides: decoded, but never shown. */
export type PacketIndex = SourceIndex['parts'][number];
export type Key = PacketIndex['keys'][number];

/** The first frame after `frame` at which decoding can begin, or else the end. */
export function nextKeyFrame({ keys, table }: PacketIndex, frame: number): number {
  return keys[countWhile(keys, (key) => key.frame <= frame)]?.frame ?? table.times.length;
}

/** From packets in decoding order. Like ffmpeg, it counts no frame that comes before the first key frame. */
export function indexPackets(packets: readonly PacketFacts[], shownFrom = 0): PacketIndex | undefined {
  const firstKey = packets.find((packet) => packet.isKey);
  if (!firstKey) return undefined;
  const timeOf = (packet: number): number => at(packets, packet).timestamp;
  const order = packets.map((_, packet) => packet).sort((a, b) => timeOf(a) - timeOf(b));
  const hidden = order.findIndex((packet) => timeOf(packet) >= Math.max(shownFrom, firstKey.timestamp));
  if (hidden < 0) return undefined;

  const frameOfPacket = new Int32Array(packets.length);
  order.forEach((packet, rank) => {
    frameOfPacket[packet] = rank - hidden;
  });
  const start = timeOf(at(order, hidden));
  const times = Float64Array.from(order.slice(hidden), (packet) => timeOf(packet) - start);
  const last = at(times, times.length - 1);
  const lastLength = at(packets, at(order, order.length - 1)).duration || last - (times.at(-2) ?? 0);
  return {
    table: { times, duration: last + lastLength },
    start,
    frameOfPacket,
    keys: packets.flatMap(({ isKey, timestamp, place, from }, packet) =>
      isKey ? [{ packet, timestamp, place, from, frame: at(frameOfPacket, packet) }] : [],
    ),
    reordered: order.some((packet, rank) => packet !== rank),
    lost: [],
    places: firstKey.place === undefined ? undefined : Float64Array.from(packets, ({ place }) => place ?? NaN),
  };
}
