/** What happened in one operation and when: small enough to hold for a whole library. Its intervals are in seconds. */
import { at, grouped } from '../case/arrays';
import { laneOf } from '../case/document';
import { framesOfSeconds, timeOf } from '../case/frame-table';
import { byStart, frameCount, type Interval, outside, overlapping, union, within } from '../case/intervals';
import { GRAPH_LANE, runsOf } from '../case/lanes';
import { CLOSE } from '../case/scene-graph';
import { type Label, ofKind, type Vocabulary } from '../case/vocabulary';
import type { Sheet } from '../formats/model';
import { withProposals } from '../formats/write';
import type { Flag } from '../protoflow/workflow';

export interface Track {
  present: Interval[];
  /** Where a person or the model has said yes or no. Elsewhere nothing is known, which is not absence. */
  known: Interval[];
  /** Where a person has. */
  decided: Interval[];
}

export interface Chronicle extends Vocabulary {
  duration: number;
  /** By label. */
  tracks: Record<string, Track>;
  /** Drawn objects alone, and tool, verb and target together, by their words' ids. */
  drawn: { words: string[]; present: Interval[] }[];
  graphed: Interval[];
  notes: (Interval & { text: string })[];
  flags: (Interval & { text: string })[];
}

export type Basis = 'reviewed' | 'proposed' | 'mixed';
export const BASIS_NAMES: Record<Basis, string> = {
  reviewed: 'Reviewed',
  proposed: 'Proposed',
  mixed: 'Partly reviewed',
};

export const lengthOf = frameCount;

export const instant = (time: number): Interval => ({ start: time + 1e-6, end: time + 2e-6 });

export const flagText = ({ oddities: [worst] }: Flag): string =>
  worst?.unusual ? worst.text : 'far from every prototype';

function drawnIn({ objects, relations }: Sheet['graph']): (Interval & { words: string[] })[] {
  const labelOf = new Map(objects.map(({ id, label }) => [id, label]));
  return [
    ...objects.map((object) => ({ ...object, words: [object.label] })),
    ...relations
      .filter(({ verb }) => verb !== CLOSE)
      .map((link) => ({ ...link, words: [labelOf.get(link.from) ?? '', link.verb, labelOf.get(link.to) ?? ''] })),
  ];
}

/** People's decisions, and the sheet's proposals where there are none. */
export function chronicleOf(sheet: Sheet, flags: readonly Flag[] = []): Chronicle {
  const { table, labels, terms } = sheet;
  const timed = ({ start, end }: Interval): Interval => ({ start: timeOf(table, start), end: timeOf(table, end) });
  const spans = (items: readonly Interval[]): Interval[] => union(items.map(timed));
  const filled = withProposals(sheet).lanes;
  const track = (label: Label): Track => {
    const runs = runsOf(filled, laneOf(label));
    return {
      present: spans(runs.filter(({ value }) => value === label.id)),
      known: spans(runs),
      decided: spans(runsOf(sheet.lanes, laneOf(label))),
    };
  };
  return {
    duration: table.duration,
    labels,
    terms,
    tracks: Object.fromEntries(labels.map((label) => [label.id, track(label)])),
    drawn: [...grouped(drawnIn(sheet.graph), ({ words }) => `${words}`).values()].map((items) => ({
      words: at(items, 0).words,
      present: spans(items),
    })),
    graphed: spans(runsOf(sheet.lanes, GRAPH_LANE)),
    notes: sheet.notes.map((note) => ({ ...timed(note), text: note.text })),
    flags: flags.map((flag) => ({ ...timed(framesOfSeconds(table, flag)), text: flagText(flag) })),
  };
}

export const trackOf = ({ tracks }: Chronicle, { id }: Pick<Label, 'id'>): Track => tracks[id] as Track;

/** What a statement about these tracks rests on: over the whole case, or over `spans`. Nothing, if none is known there. */
export function basisOf(
  tracks: readonly Track[],
  spans: readonly Interval[] = [{ start: 0, end: Infinity }],
): Basis | undefined {
  const isDecided = tracks.some(({ decided }) => within(decided, spans).length > 0);
  const isProposed = tracks.some(({ known, decided }) => outside(within(known, spans), decided).length > 0);
  return isDecided ? (isProposed ? 'mixed' : 'reviewed') : isProposed ? 'proposed' : undefined;
}

export interface Chapter extends Interval {
  label: Label;
}

export function chaptersOf(chronicle: Chronicle): Chapter[] {
  return ofKind(chronicle.labels, 'phase')
    .flatMap((label) => trackOf(chronicle, label).present.map((span) => ({ ...span, label })))
    .sort(byStart);
}

/** The tools in view at `time`, and its phase. */
export function labelsAt(chronicle: Chronicle, time: number): Label[] {
  return chronicle.labels.filter((label) => overlapping(trackOf(chronicle, label).present, instant(time)).length > 0);
}
