import { grouped } from '../case/arrays';
import type { Note } from '../case/document';
import type { FrameTable } from '../case/frame-table';
import type { Interval } from '../case/intervals';
import type { Origin, Run } from '../case/lanes';
import type { Proposals } from '../case/proposals';
import type { Area } from '../case/reading';
import type { SceneSource } from '../case/scenes';
import type { LabelKind } from '../case/vocabulary';

/** A label as a file names it. Many formats do not say whether it is a tool or a phase. */
export interface FoundLabel {
  name: string;
  kind?: LabelKind;
  colour?: string;
  definition?: string;
}

/** In the file's unit. A span that ends where it starts is one frame. */
export interface FoundSpan extends Interval {
  name: string;
  origin?: Origin;
  /** The tool is decided to be absent. */
  absent?: boolean;
}

/** A scene graph that holds for a stretch, in the file's unit. Edges join nodes by their places in the list. */
export interface Moment extends Interval {
  nodes: { name: string; kind: 'tool' | 'anatomy'; box?: Area }[];
  edges: { from: number; verb: string; to: number }[];
  /** The file says for itself which objects are close. */
  stated?: boolean;
}

/** One labelling of one recording, as a reader finds it. */
export interface Found {
  /** Tells it from others in the same file. */
  part?: string;
  /** Ticks come at a rate that is set outside the file. */
  unit: 'frames' | 'seconds' | 'ticks';
  /** Frames or ticks to the second, if the file says. */
  rate?: number;
  labels: FoundLabel[];
  spans: FoundSpan[];
  /** In order. */
  moments?: Moment[];
  notes?: (Interval & { text: string })[];
  /** Whether the file states each absence itself. Otherwise time with no label is taken as absence, if the user agrees. */
  explicit?: boolean;
  /** For a file with both frames and seconds: what it says each frame's time is. */
  frameTimes?: { line: number; frame: number; time: number }[];
  /** The part of the recording that was looked at, if the file says. */
  covers?: Interval;
  /** The recording's length, if the file says. */
  length?: number;
  /** What was passed over or assumed, for the user to read. */
  remarks?: string[];
}

/** One label set of one recording, as a writer takes it. */
export interface Sheet extends Omit<SceneSource, 'proposed'> {
  /** The case's, and never a file's name. */
  title?: string;
  table: FrameTable;
  width: number;
  height: number;
  /** Its frames are images a second or more apart, so formats that skip frames have them all. */
  isSparse?: boolean;
  notes: readonly Note[];
  proposals?: Proposals;
  proposedPhases?: readonly Run[];
}

/** Gives nothing for a text in another format, and throws for a faulty one in its own. */
export type Reader<Input> = (input: Input) => Found[] | undefined;

export type Writer = (sheet: Sheet) => string;

export function labelsNamedIn(spans: readonly FoundSpan[]): FoundLabel[] {
  return [...new Set(spans.map(({ name }) => name))].map((name) => ({ name }));
}

/** Items by the part that they belong to, in order of first appearance. */
export function byPart<Item>(items: readonly Item[], partOf: (item: Item) => string): [part: string, items: Item[]][] {
  const parts = grouped(items, partOf);
  return parts.size > 0 ? [...parts] : [['', []]];
}
