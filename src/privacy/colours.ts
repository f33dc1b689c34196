/** What the detector of out-of-body views sees of a picture: its colours, wherever they lie. */

/** RGBA, as in `ImageData`. */
export interface Pixels {
  data: Uint8ClampedArray;
  width: number;
  height: number;
}

/** The longer side of the pictures that are screened. */
export const THUMBNAIL_SIDE = 192;

const LATTICE = { columns: 48, rows: 27 };
// Darker pixels are margin, or have no colour to speak of.
const LIT_LEVEL = 20;
// Keeps the ratios of dark colours finite.
const FLOOR = 4;
const HUES = 9;
export const COLOUR_BINS = 2 * HUES * HUES;

/** Where `value` lies between `low` and `high`, from 0 to just under `steps`. */
const place = (value: number, low: number, high: number, steps: number): number =>
  Math.max(0, Math.min(0.9999, (value - low) / (high - low))) * steps;

/**
 * The square root of a soft histogram of the lit pixels, over log red/green, log blue/green and log brightness.
 * A picture with nothing lit has none.
 */
export function coloursOf({ data, width, height }: Pixels): Float32Array | undefined {
  const bins = new Float32Array(COLOUR_BINS);
  let lit = 0;
  for (let point = 0; point < LATTICE.columns * LATTICE.rows; point++) {
    const x = Math.floor((((point % LATTICE.columns) + 0.5) * width) / LATTICE.columns);
    const y = Math.floor(((Math.floor(point / LATTICE.columns) + 0.5) * height) / LATTICE.rows);
    const first = 4 * (y * width + x);
    const red = (data[first] as number) + FLOOR;
    const green = (data[first + 1] as number) + FLOOR;
    const blue = (data[first + 2] as number) + FLOOR;
    const level = Math.max(red, green, blue);
    if (level <= LIT_LEVEL + FLOOR) continue;
    lit++;
    const redness = place(Math.log(red / green), -0.3, 0.9, HUES - 1);
    const blueness = place(Math.log(blue / green), -0.6, 0.6, HUES - 1);
    const brightness = place(Math.log(level), Math.log(40), Math.log(240), 1);
    for (let corner = 0; corner < 8; corner++) {
      const layer = corner >> 2;
      const row = Math.floor(redness) + ((corner >> 1) & 1);
      const column = Math.floor(blueness) + (corner & 1);
      const share =
        (1 - Math.abs(brightness - layer)) * (1 - Math.abs(redness - row)) * (1 - Math.abs(blueness - column));
      (bins[(layer * HUES + row) * HUES + column] as number) += share;
    }
  }
  return lit > 0 ? bins.map((count) => Math.sqrt(count / lit)) : undefined;
}

export interface Detector {
  bias: number;
  weights: readonly number[];
}

/** The log-odds that the scope is out of the body. A black picture shows nobody. */
export function outsideScore({ bias, weights }: Detector, colours: Float32Array | undefined): number {
  return colours?.reduce((sum, value, bin) => sum + value * (weights[bin] as number), bias) ?? -Infinity;
}
