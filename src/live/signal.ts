/** What a device sends. */
export interface Signal {
  width: number;
  height: number;
  /** Frames each second. */
  rate: number;
}

const BITS_PER_PIXEL = 0.12;
const LEAST_BITRATE = 2_000_000;

export const bitrateOf = ({ width, height, rate }: Signal): number =>
  Math.max(LEAST_BITRATE, Math.round(BITS_PER_PIXEL * width * height * rate));
