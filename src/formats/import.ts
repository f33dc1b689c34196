import { type CaseDocument, laneOf, withLane } from '../case/document';
import { type FrameTable, nearestEdge, timeOf } from '../case/frame-table';
import { byStart, gaps, type Interval, over, union, within } from '../case/intervals';
import { ABSENT, asRuns, overlay, type Run, UNSURE_LANE } from '../case/lanes';
import {
  findLabel,
  isMarker,
  type Label,
  type LabelKind,
  nameKey,
  newLabel,
  ofKind,
  presetWords,
  tidyName,
} from '../case/vocabulary';
import type { Found, FoundLabel } from './model';
import { importMoments } from './moments';
import { faultAt } from './table';

/** What a name that the case does not know becomes: one of its labels by id, a new one, or nothing. */
export type Mapping = { to: string } | { add: LabelKind } | 'skip';

export interface ImportOptions {
  set: string;
  table: FrameTable;
  /** By `nameKey`. A name with no entry is added. */
  mappings?: ReadonlyMap<string, Mapping>;
  /** For ticks, in place of the file's own. */
  rate?: number;
  /** Whether time with no label, in a file that does not say, is reviewed and free of tools. */
  silenceIsAbsence: boolean;
}

/** Each name once, with the most that the files say of it. */
export function distinctLabels(founds: readonly Found[]): FoundLabel[] {
  const labels = new Map<string, FoundLabel>();
  for (const label of founds.flatMap((found) => found.labels)) {
    const known = labels.get(nameKey(label.name));
    labels.set(nameKey(label.name), { ...label, ...known, kind: known?.kind ?? label.kind });
  }
  return [...labels.values()].filter(({ name }) => nameKey(name) && !isMarker(name));
}

export function defaultMapping({ name, kind }: FoundLabel): { add: LabelKind } {
  return { add: kind ?? (findLabel(presetWords(), name)?.kind === 'phase' ? 'phase' : 'tool') };
}

/** Turns the file's spans into frames. What starts beyond the recording comes out empty. */
function framesOf(found: Found, { table, rate = found.rate }: ImportOptions): (span: Interval) => Interval {
  if (found.unit === 'ticks' && !rate)
    throw new Error('It does not say which frame rate its Label Studio project used.');
  const frames = table.times.length;
  const edge = (place: number): number =>
    found.unit === 'frames'
      ? Math.max(0, Math.min(Math.round(place), frames))
      : nearestEdge(table, found.unit === 'ticks' ? place / (rate ?? 1) : place);
  return ({ start, end }) => {
    if (!(start <= end)) throw new Error(`It has a span from ${start} to ${end}, which ends before it starts.`);
    return { start: edge(start), end: Math.min(frames, Math.max(edge(end), edge(start) + 1)) };
  };
}

/** Throws if a file's frames and seconds tell different stories, as when only one of them was edited. */
export function checkFrameTimes({ frameTimes = [] }: Found, table: FrameTable): void {
  const wrong = frameTimes.find(
    ({ frame, time }) => frame <= table.times.length && Math.abs(nearestEdge(table, time) - frame) > 1,
  );
  if (!wrong) return;
  const actual = Number(timeOf(table, wrong.frame).toFixed(3));
  throw faultAt(
    wrong.line,
    `frame ${wrong.frame} is at ${actual} s, not ${wrong.time} s. Delete the frame columns or the time columns, whichever are wrong. If its rate varies, give the video.`,
  );
}

/** Where spans overlap, the one that starts later has the overlap, and the earlier one goes on after it. */
function stack(runs: Run[]): Run[] {
  const stacked: Run[] = [];
  for (const run of runs.sort(byStart)) {
    const touched = stacked.splice(stacked.findLastIndex(({ end }) => end < run.start) + 1);
    // Runs that come with their own origin are from a case file, and keep their splits.
    for (const piece of run.origin === 'imported' ? overlay(touched, [run]) : over(touched, [run])) stacked.push(piece);
  }
  return stacked;
}

function withMappedLabels(
  document: CaseDocument,
  found: Found,
  mappings: ImportOptions['mappings'],
): [Label[], Map<string, Label>] {
  const labels = [...document.labels];
  const targets = new Map<string, Label>();
  for (const label of distinctLabels([found])) {
    const known = findLabel(labels, label.name);
    const mapping = mappings?.get(nameKey(label.name)) ?? defaultMapping(label);
    if (!known && mapping === 'skip') continue;
    let target = known ?? labels.find(({ id }) => typeof mapping === 'object' && 'to' in mapping && id === mapping.to);
    if (!target) {
      const made = newLabel(
        labels,
        (typeof mapping === 'object' && 'add' in mapping ? mapping : defaultMapping(label)).add,
        label.name,
      );
      target = {
        ...made,
        colour: /^#[0-9a-f]{6}$/i.test(label.colour ?? '') ? (label.colour as string) : made.colour,
        definition: label.definition ?? made.definition,
      };
      labels.push(target);
    }
    targets.set(nameKey(label.name), target);
  }
  return [labels, targets];
}

function withNotes(document: CaseDocument, notes: readonly (Interval & { text: string })[]): CaseDocument {
  const key = ({ start, end, text }: Interval & { text: string }): string => `${start} ${end} ${tidyName(text)}`;
  const known = new Set(document.notes.map(key));
  const added = notes
    .filter((note) => note.text && !known.has(key(note)))
    .map(({ start, end, text }) => ({ start, end, text, id: crypto.randomUUID() }));
  return { ...document, notes: document.notes.concat(added).sort(byStart) };
}

/** Lays files over a label set. Frames that they say nothing about keep what they had. */
export function importLabels(
  document: CaseDocument,
  founds: readonly Found[],
  options: ImportOptions,
): { document: CaseDocument; remarks: string[] } {
  const remarks: string[] = [];
  const lanes = new Map<string, Run[]>();
  const silences: Interval[] = [];
  let changed = document;

  for (const found of founds) {
    const [labels, targets] = withMappedLabels(changed, found, options.mappings);
    const toFrames = framesOf(found, options);
    const inFrames = <Item extends Interval>(items: readonly Item[]): Item[] =>
      items.map((item) => ({ ...item, ...toFrames(item) })).filter(({ start, end }) => start < end);
    const spans = inFrames(found.spans);
    if (spans.length < found.spans.length)
      remarks.push(
        `${found.spans.length - spans.length} of its spans start after the recording ends, and were left out. Is it for another video?`,
      );
    changed = withNotes({ ...changed, labels }, inFrames(found.notes ?? []));
    // In a sparse recording, several moments can fall on one frame.
    const moments = inFrames(found.moments ?? []).filter(
      ({ end }, index, all) => end <= (all[index + 1]?.start ?? end),
    );
    if (moments.length > 0)
      changed = importMoments(changed, options.set, moments, (name) => targets.get(nameKey(name)));

    const unreviewed: Interval[] = [];
    const keys = new Map([...new Set(spans.map(({ name }) => name))].map((name) => [name, nameKey(name)]));
    for (const { name, start, end, absent, origin = 'imported' } of spans) {
      const key = keys.get(name) ?? '';
      const label = targets.get(key);
      const [lane, value] =
        key === 'unsure' ? [UNSURE_LANE, UNSURE_LANE] : label ? [laneOf(label), absent ? ABSENT : label.id] : [];
      if (key === 'unreviewed') unreviewed.push({ start, end });
      if (lane === undefined || value === undefined || (absent && label?.kind === 'phase')) continue;
      const run = { start, end, value, origin };
      if (!lanes.get(lane)?.push(run)) lanes.set(lane, [run]);
    }
    // A file of phases alone says nothing about tools.
    const aboutTools = [...targets.values()].some(({ kind }) => kind === 'tool') || unreviewed.length > 0;
    if (!found.explicit && aboutTools && options.silenceIsAbsence) {
      for (const span of within(gaps(union(unreviewed), options.table.times.length), [
        toFrames(found.covers ?? { start: 0, end: Infinity }),
      ]))
        silences.push(span);
    }
  }

  return { document: layOver(changed, options.set, lanes, asRuns(union(silences), ABSENT, 'imported')), remarks };
}

/** `lanes` is what the files state, in any order; `silent` is where they imply that no other tool is in view. */
function layOver(document: CaseDocument, set: string, lanes: ReadonlyMap<string, Run[]>, silent: Run[]): CaseDocument {
  const tools = ofKind(document.labels, 'tool').map(({ id }) => id);
  return [...new Set([...tools, ...lanes.keys()])].reduce((changed, lane) => {
    const runs = lanes.get(lane) ?? [];
    // Presence outweighs absence, as when two of a file's names map to one tool.
    const stated = over(
      stack(runs.filter(({ value }) => value === ABSENT)),
      stack(runs.filter(({ value }) => value !== ABSENT)),
    );
    const implied = tools.includes(lane) ? silent : [];
    // Silence about a tool that the files never name does not wipe out someone's labels of it.
    return withLane(changed, set, lane, (base) =>
      runs.length > 0 ? over(base, over(implied, stated)) : over(implied, base),
    );
  }, document);
}
