import * as tf from '@tensorflow/tfjs';
import { at } from '../case/arrays';
import type { Orientation } from '../video/picture';
import { type Sampler, TAP_NUDGE } from './sampler';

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
  bt470bg: [0.299, 0.114],
  smpte170m: [0.299, 0.114],
  'bt2020-ncl': [0.2627, 0.0593],
};

function yuvToRgb({ matrix, fullRange }: VideoColorSpace): number[][] {
  const [red, blue] = LUMA_SHARES[matrix ?? ''] ?? [0.2126, 0.0722];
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
    bytes,
    width,
    height,
    channels,
    toRgb: format.endsWith('X') ? ALREADY_RGB : yuvToRgb(pixels.colorSpace),
  };
}

/** Byte offsets of the two taps of each output pixel, along one displayed axis. */
function tapsAlong(
  planes: Planes,
  channel: Channel,
  size: number,
  from: number,
  to: number,
  mirror: boolean,
  alongRows: boolean,
): Int32Array {
  const [length, step] = alongRows ? [planes.width, channel.columnStep] : [planes.height, channel.rowStep];
  const taps = new Int32Array(2 * size);
  for (let tap = 0; tap < taps.length; tap++) {
    const shown = from + ((tap + 0.5) / taps.length) * (to - from);
    taps[tap] = (Math.min(length - 1, (mirror ? 1 - shown : shown) * length + TAP_NUDGE) >> channel.shift) * step;
  }
  return taps;
}

function sumTaps(bytes: Uint8Array, across: Int32Array, down: Int32Array, sums: Float32Array, first: number): void {
  for (let y = 0, out = first; y < down.length; y += 2) {
    const upper = down[y] as number;
    const lower = down[y + 1] as number;
    for (let x = 0; x < across.length; x += 2, out += 3) {
      const left = across[x] as number;
      const right = across[x + 1] as number;
      sums[out] =
        (bytes[upper + left] as number) +
        (bytes[upper + right] as number) +
        (bytes[lower + left] as number) +
        (bytes[lower + right] as number);
    }
  }
}

export function planeSampler(planes: Planes, { transpose, mirrorX, mirrorY }: Orientation): Sampler {
  return (area, { size, mean, deviation }) => {
    const [left = 0, top = 0, right = 1, bottom = 1] = area.dataSync();
    const sums = new Float32Array(size * size * 3);
    planes.channels.forEach((channel, index) => {
      const across = tapsAlong(planes, channel, size, left, right, mirrorX, !transpose);
      const down = tapsAlong(planes, channel, size, top, bottom, mirrorY, transpose);
      sumTaps(planes.bytes.subarray(channel.offset), across, down, sums, index);
    });
    const values = new Float32Array(sums.length);
    planes.toRgb.forEach(([first = 0, second = 0, third = 0, constant = 0], colour) => {
      const shift = at(mean, colour);
      const scale = 1 / at(deviation, colour);
      for (let pixel = 0; pixel < sums.length; pixel += 3) {
        const mixed =
          first * (sums[pixel] as number) + second * (sums[pixel + 1] as number) + third * (sums[pixel + 2] as number);
        const level = (mixed * 0.25 + constant) * (1 / 255);
        values[pixel + colour] = (Math.min(1, Math.max(0, level)) - shift) * scale;
      }
    });
    return tf.tensor3d(values, [size, size, 3]);
  };
}
