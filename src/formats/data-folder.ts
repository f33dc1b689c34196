/** A folder of recordings with their label files, as Cholec80 and CholecT50 are laid out. */
import { at, grouped } from '../case/arrays';
import type { FrameTable } from '../case/frame-table';
import { itemAt } from '../case/intervals';
import { type Lanes, overlay, type Run } from '../case/lanes';
import { nameKey } from '../case/vocabulary';
import { VIDEO_FILE } from '../video/endings';
import type { Sheet } from './model';
import { LABEL_FILE } from './read';

export const MAX_FOLDER_FILES = 1_000_000;
export const IMAGE_FILE = /\.(jpe?g|png|webp|bmp|avif|gif)$/i;

/** A file by its path in the folder, with "/" between the parts. */
export interface Entry<Content> {
  path: string;
  file: Content;
}

export interface Pairing<Content> {
  title: string;
  kind: 'videos' | 'images';
  /** One video, or images in the order of their numbers. */
  recording: Entry<Content>[];
  labels: Entry<Content>[];
}

export const naturalOrder = new Intl.Collator('en', { numeric: true }).compare;

const partsOf = (path: string): string[] => path.split('/');
const folderOf = (path: string): string => partsOf(path).slice(0, -1).join('/');
export const stemOf = (path: string): string => (partsOf(path).at(-1) ?? '').replace(/\.\w+$/, '');

/** "video01", for "video01-tool.txt". */
export const caseNameOf = (path: string): string => stemOf(path).replace(/[-_](phase|tool)$/i, '');

/** Alike for "video01", "VID01", "01" and "video01-tool". */
const keyOf = (stem: string): string =>
  nameKey(stem).replace(/^(tools?)?(video|vid)?0*(?=\d)|(tools?|labels?|phases?|triplets|graphs)$/g, '');

/** Label files by the case that they are of: "video01-tool.txt" goes with "video01-phase.txt". */
export function labelGroups<Item>(files: readonly Item[], pathOf: (file: Item) => string): Map<string, Item[]> {
  return grouped(files, (file) => keyOf(stemOf(pathOf(file))) || `in ${folderOf(pathOf(file))}`);
}

/** Those of a folder's files whose names fit `pattern`. It throws if the folder is over the limit. */
export function entriesNamed<Content>(entries: readonly Entry<Content>[], pattern: RegExp): Entry<Content>[] {
  if (entries.length > MAX_FOLDER_FILES)
    throw new Error(`That folder has ${entries.length} files, and the limit is ${MAX_FOLDER_FILES}.`);
  // macOS leaves "._" twins on memory sticks.
  return entries.filter(({ path }) => pattern.test(path) && !/(^|\/)(\.|__MACOSX)/.test(path));
}

function numberOf(path: string): number {
  const digits = /(\d+)\D*$/.exec(stemOf(path))?.[1];
  if (digits === undefined)
    throw new Error(`${path} has no number in its name, so its place in the recording is not known.`);
  return Number(digits);
}

/** Finds each recording's label files by name. Images in a folder are one recording, which a "labels" file among them labels too. */
export function pairFiles<Content>(entries: readonly Entry<Content>[]): {
  pairings: Pairing<Content>[];
  remarks: string[];
} {
  const named = (pattern: RegExp): Entry<Content>[] => entriesNamed(entries, pattern);
  const labelFiles = labelGroups(named(LABEL_FILE), ({ path }) => path);
  const found = [
    ...named(VIDEO_FILE).map((video) => ({
      place: video.path,
      title: stemOf(video.path),
      kind: 'videos' as const,
      recording: [video],
    })),
    ...[...grouped(named(IMAGE_FILE), ({ path }) => folderOf(path))].map(([place, recording]) => ({
      place,
      title: partsOf(place).at(-1) ?? '',
      kind: 'images' as const,
      recording,
    })),
  ];

  const pairings = new Map<string, Pairing<Content> & { place: string }>();
  const unlabelled: string[] = [];
  for (const each of found) {
    const key = labelFiles.has(`in ${each.place}`) ? `in ${each.place}` : keyOf(each.title);
    const [labels, twin] = [labelFiles.get(key), pairings.get(key)];
    if (twin?.kind === each.kind)
      throw new Error(
        `${labels?.[0]?.path} could belong to ${twin.place} or to ${each.place}. Give each recording a name of its own.`,
      );
    // Images beside their own video are frames taken from it.
    if (labels && !twin) pairings.set(key, { ...each, labels });
    else if (!labels) unlabelled.push(each.place);
  }
  if (pairings.size === 0)
    throw new Error(
      'That folder has no recording with labels. It needs videos such as video01.mp4 with video01-tool.txt, or folders of numbered images such as VID01 with VID01.json.',
    );
  for (const { kind, recording } of pairings.values())
    if (kind === 'images') recording.sort((a, b) => numberOf(a.path) - numberOf(b.path));
  return {
    pairings: [...pairings.values()].sort((a, b) => naturalOrder(a.title, b.title)),
    remarks:
      unlabelled.length > 0 ? [`Left out, since no label file is named after them: ${unlabelled.join(', ')}.`] : [],
  };
}

/** The frame of `sheet` that each image shows. Their numbers are seconds if the labels count in those or if they span as many, and otherwise frames. */
function framesOfImages(numbers: number[], { table }: Sheet, countsSeconds: boolean, title: string): number[] {
  const rate = Math.round(table.times.length / table.duration);
  const [first, last] = [at(numbers, 0), at(numbers, numbers.length - 1)];
  if (new Set(numbers).size < numbers.length) throw new Error(`Two images of ${title} have the same number.`);
  if (countsSeconds) return numbers.map((second) => second * rate);
  if (last > 1.02 * table.duration + 2 || numbers.every((number) => number % rate === 0)) return numbers;
  // ffmpeg numbers its images from 1.
  if (last >= 0.9 * table.duration - 1) return numbers.map((second) => (second - Math.min(1, first)) * rate);
  throw new Error(
    `The images of ${title} are numbered up to ${last}, and its labels run for ${Math.round(table.duration)} s, so the numbers could be frames or seconds. Number them by frame, or give every second.`,
  );
}

/** Numbered images as a recording of their own, with the labels of the frames that they show. */
export function labelImages(
  paths: string[],
  sheet: Sheet,
  countsSeconds: boolean,
  title: string,
): { table: FrameTable; lanes: Lanes } {
  const frames = framesOfImages(paths.map(numberOf), sheet, countsSeconds, title);
  const spacing = sheet.table.duration / sheet.table.times.length;
  const times = Float64Array.from(frames, (frame) => (frame - at(frames, 0)) * spacing);
  const moved = (runs: readonly Run[]): Run[] =>
    overlay(
      [],
      frames.flatMap((frame, image) => {
        const run = itemAt(runs, frame);
        return run ? [{ ...run, start: image, end: image + 1 }] : [];
      }),
    );
  return {
    table: { times, duration: at(times, times.length - 1) + 1 },
    lanes: Object.fromEntries(Object.entries(sheet.lanes).map(([lane, runs]) => [lane, moved(runs)])),
  };
}
