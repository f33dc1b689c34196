import { Bits, unitStarts } from './h264';

const AVC = { slice: 1, idr: 5, messages: 6 };
// Units below `closed` are plain slices, and those from `others` on are no slices.
const HEVC = { closed: 16, open: 21, others: 32 };
const RECOVERY_POINT = 6;
const END_OF_MESSAGES = 0x80;

/** How many frames pass until the picture is whole, if one of a unit's messages says. H.264, section D.1.8. */
function recoveryIn(unit: Uint8Array): number | undefined {
  const bits = new Bits(unit);
  const number = (byte = bits.fixed(8)): number => (byte === 255 ? byte + number() : byte);
  try {
    for (let type = number(); type !== END_OF_MESSAGES; type = number()) {
      const bytes = number();
      if (type === RECOVERY_POINT) return bits.golomb();
      bits.fixed(8 * bytes);
    }
  } catch {
    // A long message, such as an encoder's settings, runs past what is read.
  }
  return undefined;
}

/**
 * How a group of pictures begins. Nothing after a closed start needs anything before it. After an open one, the pictures
 * that are shown before it do. A gradual one, as in intra refresh, takes some frames to become whole.
 */
export type Start = 'closed' | 'open' | 'gradual' | 'none';

function avcStartOf(data: Uint8Array, config: VideoDecoderConfig): Start | undefined {
  let recovery: number | undefined;
  for (const start of unitStarts(data, config)) {
    const type = (data[start] ?? 0) & 0x1f;
    if (type === AVC.messages) recovery ??= recoveryIn(data.subarray(start));
    if (type === AVC.idr) return 'closed';
    if (type === AVC.slice) return recovery === undefined ? 'none' : recovery > 0 ? 'gradual' : 'open';
  }
  return undefined;
}

/** By the first picture in `data`. Nothing, if it has none or is neither H.264 nor HEVC. */
export function startOf(data: Uint8Array, config: VideoDecoderConfig): Start | undefined {
  if (config.codec.startsWith('avc')) return avcStartOf(data, config);
  if (!/^(hev|hvc)/.test(config.codec)) return undefined;
  const type = [...unitStarts(data, config)]
    .map((start) => (data[start] ?? 0xff) >> 1)
    .find((each) => each < HEVC.others);
  return type === undefined ? undefined : type < HEVC.closed ? 'none' : type < HEVC.open ? 'closed' : 'open';
}
