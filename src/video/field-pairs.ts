import type { EncodedPacket, EncodedPacketSink } from 'mediabunny';

export type Packets = Pick<EncodedPacketSink, 'getFirstPacket' | 'getKeyPacket' | 'getNextPacket'>;

// About two groups of pictures.
const PACKETS_LOOKED_AT = 60;

/** Packets that are whole frames. 1080i recorders often give each field a packet, and ffmpeg counts the pair as one. */
export async function inFieldPairs(packets: Packets, isLoneField: (data: Uint8Array) => boolean): Promise<Packets> {
  let sample = await packets.getFirstPacket();
  for (let count = 0; sample && !isLoneField(sample.data); count++)
    sample = count < PACKETS_LOOKED_AT ? await packets.getNextPacket(sample) : null;
  if (!sample) return packets;

  const ends = new WeakMap<EncodedPacket, EncodedPacket>();
  const paired = async (first: EncodedPacket | null): Promise<EncodedPacket | null> => {
    const second = first && isLoneField(first.data) ? await packets.getNextPacket(first) : null;
    if (!first || !second || !isLoneField(second.data)) return first;
    const data = new Uint8Array(first.data.length + second.data.length);
    data.set(first.data);
    data.set(second.data, first.data.length);
    const pair = first.clone({ data, duration: first.duration + second.duration });
    ends.set(pair, second);
    return pair;
  };
  return {
    getFirstPacket: async () => paired(await packets.getFirstPacket()),
    getKeyPacket: async (timestamp) => paired(await packets.getKeyPacket(timestamp)),
    getNextPacket: async (packet) => paired(await packets.getNextPacket(ends.get(packet) ?? packet)),
  };
}
