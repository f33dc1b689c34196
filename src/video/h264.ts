import { at } from '../case/arrays';

/** Where each unit of an H.264 or HEVC packet begins: after its length in MP4 and Matroska, and after 0, 0, 1 in MPEG-TS. */
export function* unitStarts(data: Uint8Array, { codec, description }: VideoDecoderConfig): Generator<number> {
  if (!description) {
    for (let one = data.indexOf(1); one >= 0; one = data.indexOf(1, one + 1))
      if (data[one - 1] === 0 && data[one - 2] === 0) yield one + 1;
    return;
  }
  const lengthBytes = (((description as Uint8Array)[codec.startsWith('avc') ? 4 : 21] ?? 3) & 3) + 1;
  for (let start = lengthBytes; start < data.length; ) {
    yield start;
    start += lengthBytes + data.subarray(start - lengthBytes, start).reduce((length, byte) => 256 * length + byte, 0);
  }
}

const REFERENCE_BITS = 0x60;

/** Whether no other picture is predicted from this packet's, so that it can go undecoded. Known for H.264 only. */
export function isDroppable(data: Uint8Array, config: VideoDecoderConfig): boolean {
  if (!config.codec.startsWith('avc')) return false;
  const starts = [...unitStarts(data, config)];
  return starts.length > 0 && starts.every((start) => ((data[start] ?? REFERENCE_BITS) & REFERENCE_BITS) === 0);
}

const SLICE_UNITS = [1, 5];
const SEQUENCE_UNIT = 7;
const HIGH_PROFILES = [44, 83, 86, 100, 110, 118, 122, 128, 134, 135, 138, 139, 244];

/** Reads the start of a unit, past its header byte. */
export class Bits {
  private readonly bytes: Uint8Array;
  private position = 8;

  constructor(unit: Uint8Array) {
    // A 3 after two zeros is there only to keep start codes out.
    this.bytes = unit.subarray(0, 512).filter((byte, n) => byte !== 3 || unit[n - 1] !== 0 || unit[n - 2] !== 0);
  }

  fixed(count: number): number {
    let value = 0;
    for (const end = this.position + count; this.position < end; this.position++)
      value = 2 * value + ((at(this.bytes, this.position >> 3) >> (7 - (this.position & 7))) & 1);
    return value;
  }

  golomb(): number {
    let zeros = 0;
    while (!this.fixed(1)) zeros++;
    return 2 ** zeros - 1 + this.fixed(zeros);
  }

  skipGolombs(count: number): void {
    for (let skipped = 0; skipped < count; skipped++) this.golomb();
  }
}

function unitsOf(data: Uint8Array, config: VideoDecoderConfig, types: number[]): Uint8Array[] {
  return [...unitStarts(data, config)]
    .filter((start) => types.includes((data[start] ?? 0) & 0x1f))
    .map((start) => data.subarray(start));
}

function skipScalingLists(bits: Bits, lists: number): void {
  for (let list = 0; list < lists; list++) {
    if (!bits.fixed(1)) continue;
    for (let entry = 0, scale = 8; entry < (list < 6 ? 16 : 64) && scale !== 0; entry++) {
      const code = bits.golomb();
      scale = (scale + (code % 2 ? (code + 1) / 2 : -code / 2)) & 0xff;
    }
  }
}

export interface Interlacing {
  /** How many bits of a slice's header lie between its parameter set's number and its field flag. */
  bitsBeforeFlag: number;
}

/** Nothing, unless the track is interlaced H.264. From its sequence parameter set: H.264, section 7.3.2.1.1. */
export function interlacingOf(firstKey: Uint8Array, config: VideoDecoderConfig): Interlacing | undefined {
  if (!config.codec.startsWith('avc')) return undefined;
  const record = config.description as Uint8Array | undefined;
  const hasOwn = record && (record[5] ?? 0) & 0x1f;
  const unit = hasOwn ? record.subarray(8) : unitsOf(firstKey, config, [SEQUENCE_UNIT])[0];
  if (!unit) return undefined;
  const bits = new Bits(unit);
  const profile = bits.fixed(24) >> 16;
  bits.skipGolombs(1);
  let planeBits = 0;
  if (HIGH_PROFILES.includes(profile)) {
    const is444 = bits.golomb() === 3;
    if (is444) planeBits = 2 * bits.fixed(1);
    bits.skipGolombs(2);
    if (bits.fixed(2) & 1) skipScalingLists(bits, is444 ? 12 : 8);
  }
  const frameNumberBits = bits.golomb() + 4;
  const orderType = bits.golomb();
  if (orderType === 0) bits.skipGolombs(1);
  if (orderType === 1) {
    bits.fixed(1);
    bits.skipGolombs(2);
    bits.skipGolombs(bits.golomb());
  }
  bits.skipGolombs(1);
  bits.fixed(1);
  bits.skipGolombs(2);
  return bits.fixed(1) ? undefined : { bitsBeforeFlag: planeBits + frameNumberBits };
}

/** Whether a packet holds one field, and not a whole frame. Section 7.3.3. */
export function isLoneField(data: Uint8Array, config: VideoDecoderConfig, { bitsBeforeFlag }: Interlacing): boolean {
  const fieldOf = (slice: Uint8Array): number | undefined => {
    const bits = new Bits(slice);
    bits.skipGolombs(3);
    bits.fixed(bitsBeforeFlag);
    return bits.fixed(1) ? bits.fixed(1) : undefined;
  };
  try {
    const fields = new Set(unitsOf(data, config, SLICE_UNITS).map(fieldOf));
    return fields.size === 1 && !fields.has(undefined);
  } catch {
    // The decoder will report the damage, when it gets there.
    return false;
  }
}
