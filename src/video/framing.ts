// Demuxers pass over damage in MPEG's streams without a word. These look at the bytes themselves.

const SYNC = 0x47;
const PADDING_STREAM = 0x1fff;
const PACKETS_A_BLOCK = 20_000;

/** Whether a program stream's packets, which each state their length, fail to follow one another. It starts at one. */
export async function isBrokenProgram(bytes: Blob): Promise<boolean> {
  for (let offset = 0; offset + 14 <= bytes.size; ) {
    const header = new DataView(await bytes.slice(offset, offset + 14).arrayBuffer());
    const code = header.getUint32(0);
    if (code < 0x1b9 || code > 0x1ff) return true;
    const packLength = header.getUint8(4) >> 6 === 1 ? 14 + (header.getUint8(13) & 7) : 12;
    offset += code === 0x1b9 ? 4 : code === 0x1ba ? packLength : 6 + header.getUint16(4);
  }
  return false;
}

/** Whether a transport stream's packets lose their step, or one of its streams skips a count. */
export async function isBrokenTransport(bytes: Blob, signal?: AbortSignal): Promise<boolean> {
  const start = new Uint8Array(await bytes.slice(0, 1024).arrayBuffer());
  const [step, first] =
    [188, 192, 204]
      .flatMap((length) => [0, 4].map((offset) => [length, offset] as const))
      .find(([length, offset]) => [0, 1, 2].every((packet) => start[offset + packet * length] === SYNC)) ?? [];
  if (step === undefined || first === undefined) return true;
  const counts = new Map<number, number>();
  for (let block = first; block < bytes.size; block += step * PACKETS_A_BLOCK) {
    signal?.throwIfAborted();
    const view = new DataView(await bytes.slice(block, block + step * PACKETS_A_BLOCK).arrayBuffer());
    for (let offset = 0; offset + 4 <= view.byteLength; offset += step) {
      const header = view.getUint32(offset);
      if (header >>> 24 !== SYNC) return true;
      const [stream, hasPayload, count] = [(header >> 8) & 0x1fff, header & 0x10, header & 0xf];
      if (stream === PADDING_STREAM || !hasPayload) continue;
      // A packet may be sent twice.
      if (((count - (counts.get(stream) ?? count)) & 0xf) > 1) return true;
      counts.set(stream, count);
    }
  }
  return false;
}
