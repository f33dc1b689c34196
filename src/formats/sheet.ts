import { at } from '../case/arrays';
import { laneOf, reviewedSpans } from '../case/document';
import { chooseFrames } from '../case/frame-table';
import { byStart, gaps, type Interval, itemAt, union } from '../case/intervals';
import { PHASE_LANE, runsOf, UNSURE_LANE } from '../case/lanes';
import type { Area } from '../case/reading';
import { type Scene, scenesAt } from '../case/scenes';
import { type Label, type LabelKind, MARKERS, ofKind, type Word, wordsOf } from '../case/vocabulary';
import type { Sheet } from './model';
import { rounded } from './moments';

export interface Track {
  kind: LabelKind | keyof typeof MARKERS;
  name: string;
  colour: string;
  intervals: Interval[];
}

export function intervalsOf({ lanes }: Sheet, label: Label): Interval[] {
  return union(runsOf(lanes, laneOf(label)).filter(({ value }) => value === label.id));
}

/** Where some tool is undecided. */
export function unreviewedSpans({ labels, lanes, table }: Sheet): Interval[] {
  return ofKind(labels, 'tool').length > 0 ? gaps(reviewedSpans(labels, lanes), table.times.length) : [];
}

/** Every label's intervals, then any unreviewed and unsure spans, so that neither passes for "no tool". */
export function tracksOf(sheet: Sheet): Track[] {
  const markers: Track[] = [
    { kind: 'unreviewed', name: MARKERS.unreviewed, colour: '#808080', intervals: unreviewedSpans(sheet) },
    { kind: 'unsure', name: MARKERS.unsure, colour: '#ffc46b', intervals: union(runsOf(sheet.lanes, UNSURE_LANE)) },
  ];
  return [
    ...sheet.labels.map((label) => ({ ...label, intervals: intervalsOf(sheet, label) })),
    ...markers.filter(({ intervals }) => intervals.length > 0),
  ];
}

/** All the tracks' intervals in one list, by their start. */
export function flatten(tracks: readonly Track[]): (Interval & Omit<Track, 'intervals'>)[] {
  return tracks
    .flatMap(({ intervals, ...track }) => intervals.map((interval) => ({ ...track, ...interval })))
    .sort(byStart);
}

/** The frames of a format that has every `step`th. */
export const sampledFrames = ({ table, isSparse }: Sheet, step: number): number[] =>
  chooseFrames(table, isSparse ? 1 : step);

export function phaseAt({ labels, lanes }: Sheet, frame: number): Label | undefined {
  const value = itemAt(runsOf(lanes, PHASE_LANE), frame)?.value;
  return labels.find(({ id }) => id === value);
}

/** The drawn graph, or else the tools if all of them are decided. */
export function decidedScenes(sheet: Sheet, frames: readonly number[]): (Scene | undefined)[] {
  const reviewed = reviewedSpans(sheet.labels, sheet.lanes);
  return scenesAt(sheet, frames).map((scene, index) =>
    scene?.drawn || itemAt(reviewed, at(frames, index)) ? scene : undefined,
  );
}

/** The boxes at each of `frames`, which rise, in pixels. */
export function pixelBoxes(sheet: Sheet, frames: readonly number[]): { word: Word; box: Area }[][] {
  const words = new Map(wordsOf(sheet).map((word) => [word.id, word]));
  return scenesAt(sheet, frames).map((scene) =>
    (scene?.nodes ?? []).flatMap(({ label, box }) =>
      box
        ? {
            word: words.get(label) as Word,
            box: box.map((side, index) => rounded(side * (index % 2 ? sheet.height : sheet.width), 2)) as Area,
          }
        : [],
    ),
  );
}
