/** Where each unit of an H.264 packet begins: after its length in MP4 and Matroska, and after 0, 0, 1 in MPEG-TS. */
function* unitStarts(data: Uint8Array, lengthBytes: number | undefined): Generator<number> {
  if (lengthBytes === undefined) {
    for (let one = data.indexOf(1); one >= 0; one = data.indexOf(1, one + 1))
      if (data[one - 1] === 0 && data[one - 2] === 0) yield one + 1;
    return;
  }
  for (let start = lengthBytes; start < data.length; ) {
    yield start;
    start += lengthBytes + data.subarray(start - lengthBytes, start).reduce((length, byte) => 256 * length + byte, 0);
  }
}

const REFERENCE_BITS = 0x60;

/** Whether no other picture is predicted from this packet's, so that it can go undecoded. Known for H.264 only. */
export function isDroppable(data: Uint8Array, { codec, description }: VideoDecoderConfig): boolean {
  if (!codec.startsWith('avc')) return false;
  const lengthBytes = description && (((description as Uint8Array)[4] ?? 3) & 3) + 1;
  const starts = [...unitStarts(data, lengthBytes)];
  return starts.length > 0 && starts.every((start) => ((data[start] ?? REFERENCE_BITS) & REFERENCE_BITS) === 0);
}
