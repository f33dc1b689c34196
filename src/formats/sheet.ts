import { laneOf, reviewedSpans } from '../case/document';
import { byStart, gaps, type Interval, union } from '../case/intervals';
import { runsOf, UNSURE_LANE } from '../case/lanes';
import { type Label, type LabelKind, MARKERS, ofKind } from '../case/vocabulary';
import type { Sheet } from './model';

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
