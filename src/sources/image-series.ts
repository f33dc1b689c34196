/** Numbered images as the frames of one recording. */
import { at, grouped } from '../case/arrays';
import type { FrameTable } from '../case/frame-table';
import { IMAGE_FILE, naturalOrder, stemOf } from '../formats/data-folder';
import { fingerprint } from '../video/fingerprint';

export const IMAGE_RATES = { least: 0.01, most: 240 };
// Beyond this many missing images for each that is there, the numbers are more likely dates or serial numbers.
const SPARSEST = 30;
const MARKED_IMAGES = 8;

interface Named {
  name: string;
}

/** Names that count along the recording: image `i` is number `numbers[i]`, and neighbours differ by `step`. */
export interface Numbering {
  numbers: number[];
  step: number;
  /** How many numbers between the first and the last have no image. */
  missing: number;
}

const largest = <Item>(groups: Map<unknown, Item[]>): Item[] =>
  [...groups.values()].reduce((best, group) => (group.length > best.length ? group : best), []);

/** The largest family of images whose names differ only in their numbers, in natural order. */
export function seriesIn<File extends Named>(files: readonly File[]): File[] {
  const images = files
    // macOS leaves "._" twins on memory sticks.
    .filter(({ name }) => IMAGE_FILE.test(name) && !name.startsWith('.') && /\d/.test(stemOf(name)))
    .sort((a, b) => naturalOrder(stemOf(a.name), stemOf(b.name)) || naturalOrder(a.name, b.name));
  const families = grouped(images, ({ name }) => stemOf(name).toLowerCase().replace(/\d+/g, '0'));
  // Of frames and as many masks beside them, the frames have the plainer names.
  const family = largest(new Map([...families].sort(([a], [b]) => a.length - b.length)));
  const usual = new Set(largest(grouped(family, ({ name }) => name.slice(stemOf(name).length))));
  return [...grouped(family, ({ name }) => stemOf(name)).values()].map(
    (twins) => twins.find((twin) => usual.has(twin)) ?? at(twins, 0),
  );
}

const commonDivisor = (a: number, b: number): number => (b === 0 ? a : commonDivisor(b, a % b));

/** Nothing, if the names give the images' order and no more. */
export function numberingOf(series: readonly Named[]): Numbering | undefined {
  const runs = series.map(({ name }) => stemOf(name).match(/\d+/g) ?? []);
  // The one number that changes: in "VID01_0042_1080p", the second.
  const counting = [...at(runs, 0).keys()].filter((place) => runs.some((each) => each[place] !== runs[0]?.[place]));
  if (counting.length !== 1) return undefined;
  const numbers = runs.map((each) => Number(each[at(counting, 0)]));
  const gaps = numbers.slice(1).map((number, before) => number - at(numbers, before));
  if (!numbers.every(Number.isSafeInteger) || gaps.some((gap) => gap <= 0)) return undefined;
  const step = gaps.reduce(commonDivisor);
  const missing = gaps.reduce((sum, gap) => sum + gap / step - 1, 0);
  return missing <= SPARSEST * numbers.length ? { numbers, step, missing } : undefined;
}

export interface Timing {
  /** Images to the second. */
  rate: number;
  /** Whether a missing number keeps its time, during which the image before it stays on show. */
  keepsGaps: boolean;
}

export function seriesTable(series: readonly Named[], { rate, keepsGaps }: Timing): FrameTable {
  const numbering = keepsGaps ? numberingOf(series) : undefined;
  const placeOf = (image: number): number =>
    numbering ? (at(numbering.numbers, image) - at(numbering.numbers, 0)) / numbering.step : image;
  return {
    times: Float64Array.from(series, (_, image) => placeOf(image) / rate),
    duration: (placeOf(series.length - 1) + 1) / rate,
  };
}

/** What `seriesTable` was given. */
export function timingOf({ times, duration }: FrameTable): Timing {
  const rate = Number((1 / (duration - at(times, times.length - 1))).toFixed(4));
  return { rate, keepsGaps: duration * rate > times.length + 0.5 };
}

/** From every image's size and a few images' contents, since reading them all would take minutes. */
export function seriesFingerprint(series: readonly Blob[]): Promise<string> {
  const some = series.filter((_, index) => index % Math.ceil(series.length / MARKED_IMAGES) === 0);
  return fingerprint([...some, new Blob([series.map(({ size }) => size).join()])]);
}
