/** Random cases for property tests. */
import fc from 'fast-check';
import { settle, withConsensus } from '../case/comparison';
import { type CaseDocument, laneOf, newDocument, withLane } from '../case/document';
import { addLabel, changeLabel, changeSafety, putNote, putSet, removeLabel, removeSet } from '../case/document-edits';
import { type History, record } from '../case/history';
import type { Interval } from '../case/intervals';
import { accept, erase, mergeWithNext, paint, reject, reshape, split } from '../case/lane-edits';
import { asRuns, present, type Run, UNSURE_LANE } from '../case/lanes';
import {
  addObject,
  clearGraph,
  objectThrough,
  putBox,
  putRelation,
  resizeObject,
  takeOver,
  withoutObjects,
} from '../case/scene-edits';
import { type Kind, ofKind, wordsOf } from '../case/vocabulary';

export const FRAMES = 300;
const AWKWARD_NAMES = [
  '<img src=x onerror=alert(1)>',
  '=1+1',
  "'=2",
  'a, "b"; c',
  'Aiguille & fil é',
  '-->',
  '@home',
  '针',
];

const span: fc.Arbitrary<Interval> = fc
  .tuple(fc.nat(FRAMES - 1), fc.integer({ min: 1, max: 120 }))
  .map(([start, length]) => ({ start, end: Math.min(FRAMES, start + length) }));

const KINDS = [
  'paint',
  'paint',
  'paint',
  'erase',
  'reshape',
  'split',
  'merge',
  'accept',
  'review',
  'unsure',
  'note',
  'safety',
  'add',
  'rename',
  'remove',
  'set',
  'unset',
  'settle',
  'triplet',
  'triplet',
  'object',
  'box',
  'box',
  'resize',
  'unobject',
  'clear',
] as const;

export interface Step {
  kind: (typeof KINDS)[number];
  span: Interval;
  pick: number;
  text: string;
}

export const steps: fc.Arbitrary<Step[]> = fc.array(
  fc.record({
    kind: fc.constantFrom(...KINDS),
    span,
    pick: fc.noBias(fc.nat(9999)),
    text: fc.constantFrom(...AWKWARD_NAMES),
  }),
  { maxLength: 40, size: 'max' },
);

/** One of every kind of edit that the app can make. */
export function takeStep(document: CaseDocument, { kind, span, pick, text }: Step): CaseDocument {
  const set = document.sets[pick % 3]?.id ?? document.sets[0]?.id ?? '';
  const label = document.labels[pick % document.labels.length];
  if (!label) return document;
  const lane = laneOf(label);
  const onLane = (change: (runs: readonly Run[]) => readonly Run[]): CaseDocument =>
    withLane(document, set, lane, change);
  const isFree = !document.labels.some(({ name }) => name === text);
  const other = document.sets[1];
  const object = document.objects[pick % (document.objects.length || 1)];
  const any = (kind: Kind): string => {
    const words = ofKind(wordsOf(document), kind);
    return words[pick % Math.min(3, words.length)]?.id ?? 'Liver';
  };
  const taken = (owner = set): CaseDocument => takeOver(document, owner, span, {});
  const changes: Record<Step['kind'], () => CaseDocument> = {
    triplet: () => {
      const [first, from] = objectThrough(taken(), set, any('tool'), span, span.start);
      const [both, to] = objectThrough(first, set, any('anatomy'), span, span.start, from);
      return putRelation(both, { ...span, id: crypto.randomUUID(), from, verb: any('verb'), to });
    },
    object: () => addObject(taken(), set, any(pick % 2 ? 'tool' : 'anatomy'), span)[0],
    box: () =>
      object ? putBox(document, object.id, span.start, [span.start / 400, 0.1, span.end / 400, 0.5]) : document,
    resize: () => (object ? resizeObject(taken(object.set), object.id, span) : document),
    unobject: () => withoutObjects(document, (each) => each === object),
    clear: () => clearGraph(document, set, [span]),
    paint: () => onLane((runs) => paint(runs, span, label.id)),
    erase: () => onLane((runs) => erase(runs, lane, span)),
    reshape: () =>
      onLane((runs) =>
        present(runs)
          .slice(0, 1)
          .reduce((all, run) => reshape(all, lane, run, span), runs),
      ),
    split: () => onLane((runs) => split(runs, span.start)),
    merge: () => onLane((runs) => mergeWithNext(runs, span.start)),
    accept: () => onLane((runs) => accept(runs, { start: 0, end: FRAMES }, asRuns([span], label.id, 'accepted'))),
    review: () =>
      document.labels.reduce(
        (changed, each) =>
          each.kind === 'tool' ? withLane(changed, set, each.id, (runs) => reject(runs, span)) : changed,
        document,
      ),
    unsure: () => withLane(document, set, UNSURE_LANE, (runs) => paint(runs, span, UNSURE_LANE)),
    note: () => putNote(document, { ...span, id: String(pick % 4), text: `${text}\nsecond line` }),
    safety: () => changeSafety(document, pick % 2 ? { frame: span.start } : { plate: pick % 3 === 0 }),
    add: () => (isFree ? addLabel(document, pick % 2 ? 'tool' : 'phase', text) : document),
    rename: () => (isFree ? changeLabel(document, label.id, { name: text }) : document),
    remove: () => removeLabel(document, label),
    set: () => putSet(document, { id: `set${pick % 2}`, name: text, blind: pick % 3 === 0 }),
    unset: () => (other ? removeSet(document, other.id) : document),
    settle: () =>
      other
        ? settle(
            withConsensus(document, set, other.id),
            'consensus',
            { ...span, lane, left: label.id, right: label.id },
            'left',
          )
        : document,
  };
  return changes[kind]();
}

export function historyOf(taken: readonly Step[]): History {
  const start: History = { document: newDocument(), edits: [], done: 0 };
  return taken.reduce((history, step) => record(history, step.kind, takeStep(history.document, step)), start);
}
