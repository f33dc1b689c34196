import { at } from '../case/arrays';
import type { FrameTable } from '../case/frame-table';

export interface PacketFacts {
  timestamp: number;
  duration: number;
  isKey: boolean;
}

/** Frames and their packets. Frames before 0 are the ones that an edit list hides: decoded, but never shown. */
export interface PacketIndex {
  table: FrameTable;
  /** The file's own time of frame 0. */
  start: number;
  /** For each packet, in decoding order, its frame. */
  frameOfPacket: Int32Array;
  /** Where decoding can begin, in rising order. */
  keys: { packet: number; frame: number; timestamp: number }[];
  /** Whether the timestamps put any frame out of decoding order. */
  reordered: boolean;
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
    keys: packets.flatMap(({ isKey, timestamp }, packet) =>
      isKey ? [{ packet, timestamp, frame: at(frameOfPacket, packet) }] : [],
    ),
    reordered: order.some((packet, rank) => packet !== rank),
  };
}
