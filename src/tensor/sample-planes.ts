import { at } from '../case/arrays';
import type { Orientation } from '../video/picture';
import { type Sampler, TAP_NUDGE } from './sampler';
import { sample } from './wasm/sample';

/** Where one channel's bytes lie. `shift` is 1 for colour stored at half size. */
interface Channel {
  offset: number;
  rowStep: number;
  columnStep: number;
  shift: 0 | 1;
}

interface Planes {
  bytes: Uint8Array;
  width: number;
  height: number;
  channels: Channel[];
  /** Rows of [first, second, third channel, constant] that give red, green and blue in 0..255. */
  toRgb: number[][];
}

type Layout = [plane: number, offset: number, columnStep: number, shift: 0 | 1][];

// biome-ignore format: a table
const LAYOUTS = {
  I420: [[0, 0, 1, 0], [1, 0, 1, 1], [2, 0, 1, 1]],
  NV12: [[0, 0, 1, 0], [1, 0, 2, 1], [1, 1, 2, 1]],
  RGBX: [[0, 0, 4, 0], [0, 1, 4, 0], [0, 2, 4, 0]],
  BGRX: [[0, 2, 4, 0], [0, 1, 4, 0], [0, 0, 4, 0]],
} satisfies Record<string, Layout>;

const ALREADY_RGB = [0, 1, 2].map((row) => [0, 1, 2, 3].map((column) => Number(row === column)));
const LUMA_SHARES: Record<string, [red: number, blue: number]> = {
  bt709: [0.2126, 0.0722],
  'bt2020-ncl': [0.2627, 0.0593],
};

function yuvToRgb({ matrix, fullRange }: VideoColorSpace): number[][] {
  // The rest are BT.601, and so is video that does not say: browsers and ffmpeg draw it that way.
  const [red, blue] = LUMA_SHARES[matrix ?? ''] ?? [0.299, 0.114];
  const [black, luma, chroma] = fullRange ? [0, 1, 2] : [16, 255 / 219, 255 / 112];
  const green = 1 - red - blue;
  const row = (u: number, v: number): number[] => [
    luma,
    u * chroma,
    v * chroma,
    -black * luma - 128 * chroma * (u + v),
  ];
  return [row(0, 1 - red), row((-blue * (1 - blue)) / green, (-red * (1 - red)) / green), row(1 - blue, 0)];
}

function channelsOf(format: keyof typeof LAYOUTS, planes: PlaneLayout[]): Channel[] {
  return (LAYOUTS[format] as Layout).map(([plane, offset, columnStep, shift]) => ({
    offset: at(planes, plane).offset + offset,
    rowStep: at(planes, plane).stride,
    columnStep,
    shift,
  }));
}

/** The frame's bytes as the decoder left them, in `spare` if they fit. It is far cheaper than a trip through a canvas. */
export async function copyPlanes(pixels: VideoFrame, spare?: Uint8Array): Promise<Planes> {
  const own = pixels.format?.replace(/(?<=RGB|BGR)A/, 'X') ?? '';
  const format = own in LAYOUTS ? (own as keyof typeof LAYOUTS) : 'RGBX';
  const options: VideoFrameCopyToOptions = own === format ? {} : { format };
  const length = pixels.allocationSize(options);
  const bytes = spare && spare.length >= length ? spare : new Uint8Array(length);
  const channels = channelsOf(format, await pixels.copyTo(bytes, options));
  const { width, height } = pixels.visibleRect as DOMRectReadOnly;
  return {
    bytes: bytes.subarray(0, length),
    width,
    height,
    channels,
    toRgb: format.endsWith('X') ? ALREADY_RGB : yuvToRgb(pixels.colorSpace),
  };
}

/** Byte offsets of the two taps of each output pixel in each channel, along one displayed axis. */
function tapsAlong(
  planes: Planes,
  size: number,
  from: number,
  to: number,
  mirror: boolean,
  alongRows: boolean,
): Int32Array {
  const length = alongRows ? planes.width : planes.height;
  const taps = new Int32Array(6 * size);
  for (const [index, { offset, rowStep, columnStep, shift }] of planes.channels.entries()) {
    for (let tap = 0; tap < 2 * size; tap++) {
      const shown = from + ((tap + 0.5) / (2 * size)) * (to - from);
      const line = Math.min(length - 1, (mirror ? 1 - shown : shown) * length + TAP_NUDGE) >> shift;
      taps[6 * (tap >> 1) + 2 * index + (tap & 1)] = alongRows ? line * columnStep : offset + line * rowStep;
    }
  }
  return taps;
}

export function planeSampler(planes: Planes, { transpose, mirrorX, mirrorY }: Orientation): Sampler {
  return (area, { size, mean, deviation }) => {
    const [left = 0, top = 0, right = 1, bottom = 1] = area.dataSync();
    // A channel comes as the sum of its four taps.
    const weights = [4, 4, 4, 1].map((taps, channel) => planes.toRgb.map((row) => at(row, channel) / 255 / taps));
    const normalising = [deviation.map((each) => 1 / each), mean.map((each, colour) => -each / at(deviation, colour))];
    return sample({
      bytes: planes.bytes,
      across: tapsAlong(planes, size, left, right, mirrorX, !transpose),
      down: tapsAlong(planes, size, top, bottom, mirrorY, transpose),
      colours: Float32Array.from([...weights, ...normalising].flatMap((vector) => [...vector, 0])),
    });
  };
}
