import { at, remembered } from './arrays';
import { frameCount, type Interval, union, within } from './intervals';
import { type Lanes, OUTSIDE_LANE, PHASE_LANE, type Run, runsOf } from './lanes';
import { CHOLECYSTECTOMY, PRESETS } from './presets';
import { graphOf, NO_GRAPH, type SceneGraph } from './scene-graph';
import { type Label, ofKind, type Term, type Vocabulary, type Word } from './vocabulary';

/** One person's labelling of a case. */
export interface LabelSet {
  id: string;
  name: string;
  /** Whether the model's proposals and other people's labels are hidden while working on it. */
  blind: boolean;
}

/** A note at a moment covers one frame. Notes are sorted by their start, and may overlap. */
export interface Note extends Interval {
  id: string;
  text: string;
}

/** A rectangle that is black in every picture that leaves, in 0..1 of the displayed picture. */
export interface Mask {
  id: string;
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** A surgeon's own judgement of the Critical View of Safety. No model has a say in it. */
export interface SafetyView {
  /** The still that shows it best. */
  frame: number | null;
  triangle: boolean;
  plate: boolean;
  structures: boolean;
}

/** Everything that people have decided about a case. It is never changed in place. */
export interface CaseDocument extends Vocabulary, SceneGraph {
  sets: readonly LabelSet[];
  notes: readonly Note[];
  masks: readonly Mask[];
  /** One at most, and none until it is assessed. */
  safety: readonly SafetyView[];
  /** By `laneKey`. An empty lane has no entry. */
  lanes: Readonly<Record<string, readonly Run[]>>;
}

export const FIRST_SET = 'first';

export function newDocument(
  labels = CHOLECYSTECTOMY,
  terms: readonly Term[] = PRESETS.Cholecystectomy.terms,
): CaseDocument {
  return {
    labels,
    terms,
    sets: [{ id: FIRST_SET, name: 'My labels', blind: false }],
    notes: [],
    masks: [],
    safety: [],
    ...NO_GRAPH,
    lanes: {},
  };
}

export const OUTSIDE_KEY = `#case/${OUTSIDE_LANE}`;

export const laneKey = (set: string, lane: string): string => (lane === OUTSIDE_LANE ? OUTSIDE_KEY : `${set}/${lane}`);

export const laneOf = (label: Pick<Word, 'id' | 'kind'>): string => (label.kind === 'phase' ? PHASE_LANE : label.id);

export function lanesOf(document: CaseDocument, set: string): Lanes {
  const prefix = laneKey(set, '');
  return Object.fromEntries(
    Object.entries(document.lanes).flatMap(([key, runs]) =>
      key.startsWith(prefix) ? [[key.slice(prefix.length), runs]] : [],
    ),
  );
}

export function withLane(
  document: CaseDocument,
  set: string,
  lane: string,
  change: (runs: readonly Run[]) => readonly Run[],
): CaseDocument {
  const key = laneKey(set, lane);
  const { [key]: _, ...others } = document.lanes;
  const runs = change(runsOf(document.lanes, key));
  return { ...document, lanes: runs.length > 0 ? { ...others, [key]: runs } : others };
}

/** The frames of a lane that are decided, one way or the other. */
export const decidedSpans: (runs: readonly Run[]) => readonly Interval[] = remembered(union);

/** The frames at which every tool is decided. */
export function reviewedSpans(labels: readonly Label[], lanes: Lanes): readonly Interval[] {
  const [first = [], ...rest] = ofKind(labels, 'tool').map(({ id }) => decidedSpans(runsOf(lanes, id)));
  return rest.reduce<readonly Interval[]>(within, first);
}

export function reviewedShare(document: CaseDocument, set: string, frames: number): number {
  return frameCount(reviewedSpans(document.labels, lanesOf(document, set))) / frames;
}

/** An undo can take away the set that was chosen, and then it is the first. */
export const setOf = ({ sets }: CaseDocument, id?: string): LabelSet =>
  sets.find((set) => set.id === id) ?? at(sets, 0);

/** One set's labels, with the words that they use. */
export function labellingOf(document: CaseDocument, set: string): Vocabulary & { lanes: Lanes; graph: SceneGraph } {
  const { labels, terms } = document;
  return { labels, terms, lanes: lanesOf(document, set), graph: graphOf(document, set) };
}
