/** Editing the scene graph at the playhead. */
import type { CaseDocument } from '../case/document';
import { framesOfSeconds, secondOf } from '../case/frame-table';
import { type Interval, itemAt, oneFrame } from '../case/intervals';
import { GRAPH_LANE } from '../case/lanes';
import type { Area } from '../case/reading';
import {
  addObject,
  clearGraph,
  objectThrough,
  putBox,
  putRelation,
  removeRelation,
  resizeObject,
  takeOver,
  withoutObjects,
} from '../case/scene-edits';
import type { Relation, SceneObject } from '../case/scene-graph';
import { onlyPhrase, phraseText } from '../case/scene-words';
import { wordsOf } from '../case/vocabulary';
import { selectedRange } from './editing';
import { hint, report } from './notices';
import { usePhases } from './phase-store';
import { edit } from './saving';
import { decidedRuns, frameTotal, proposedLanes } from './selectors';
import { type AppState, playhead, useApp } from './store';

const app = useApp.getState;
export const NEW_SECONDS = 10;

/** The marked range, or else some seconds from the start of this one, which is the frame that ProtoFlow reads. */
function spanHere(): Interval {
  const { current } = app();
  if (!current) return oneFrame(0);
  const start = secondOf(current.table, playhead());
  const { start: first, end } = selectedRange() ?? framesOfSeconds(current.table, { start, end: start + NEW_SECONDS });
  return { start: first, end };
}

/** One undo step, which first makes the graph over `span` the person's own. `change` may name the part to select. */
function editGraph(
  title: string,
  span: Interval,
  change: (document: CaseDocument, set: string) => [CaseDocument, chosen?: string],
): boolean {
  let part: string | undefined;
  const changed = edit(title, (document, set) => {
    const [result, chosen] = change(takeOver(document, set, span, proposedLanes(app())), set);
    part = chosen;
    return result;
  });
  if (changed) useApp.setState({ part });
  return changed;
}

/** Works on an object by its id or, in a proposed graph, by its tool's. */
function editObject(
  title: string,
  id: string,
  change: (document: CaseDocument, object: SceneObject) => [CaseDocument, chosen?: string],
): boolean {
  const frame = playhead();
  const drawn = app().history.document.objects.find((object) => object.id === id);
  const { start, end } = spanHere();
  const span = drawn ?? { start: Math.min(start, frame), end: Math.max(end, frame + 1) };
  return editGraph(title, span, (document, set) => {
    const object =
      drawn ?? document.objects.find((each) => each.set === set && each.label === id && itemAt([each], frame));
    if (!object) throw new Error('That object is not in this frame.');
    return change(document, object);
  });
}

export function chosenPart({ part, history: { document } }: AppState): SceneObject | Relation | undefined {
  return part === undefined
    ? undefined
    : (document.objects.find(({ id }) => id === part) ?? document.relations.find(({ id }) => id === part));
}

/** Adds what `text` names: a triplet, or an object. A box that waits for a name goes to the first. */
export function addTyped(text: string): boolean {
  const [span, { unnamed }] = [spanHere(), usePhases.getState()];
  const frame = unnamed?.frame ?? Math.max(span.start, Math.min(span.end - 1, playhead()));
  try {
    const phrase = onlyPhrase(text, wordsOf(app().history.document));
    const [thing, verb, target] = phrase;
    const added = editGraph(`Add ${phraseText(phrase)}`, span, (document, set) => {
      const alike = document.objects.filter(
        (each) => each.set === set && each.label === thing.id && itemAt([each], frame),
      );
      const unboxed = unnamed && alike.find(({ id }) => !document.keyFrames.some(({ object }) => object === id));
      // A name alone, of something that is in view, means a second one. So does a new box, if the first has its own.
      const isAnother = alike.length > 0 && (unnamed ? !unboxed : !verb);
      const [first, from] = unboxed
        ? [document, unboxed.id]
        : isAnother
          ? addObject(document, set, thing.id, span)
          : objectThrough(document, set, thing.id, span, frame);
      const boxed = unnamed ? putBox(first, from, frame, unnamed.box) : first;
      if (!verb || !target) return [boxed, from];
      const [both, to] = objectThrough(boxed, set, target.id, span, frame, from);
      const id = crypto.randomUUID();
      return [putRelation(both, { ...span, id, from, verb: verb.id, to }), id];
    });
    if (added) usePhases.setState({ unnamed: undefined });
    if (added) useApp.setState({ problem: undefined });
    return added;
  } catch (error) {
    report(error);
    return false;
  }
}

/** Over the time that both objects are there, within the marked range if there is one. */
export function linkObjects(id: string, verb: string, target: string): void {
  editObject('Link objects', id, (document, from) => {
    const to =
      document.objects.find((each) => each.id === target) ??
      document.objects.find((each) => each.set === from.set && each.label === target && itemAt([each], playhead()));
    if (!to) throw new Error('That object is not in this frame.');
    const { start, end } = selectedRange() ?? {
      start: Math.max(from.start, to.start, spanHere().start),
      end: Math.min(from.end, to.end),
    };
    const relation = { id: crypto.randomUUID(), from: from.id, verb, to: to.id, start, end };
    return [putRelation(takeOver(document, from.set, relation, proposedLanes(app())), relation), relation.id];
  });
}

/** With no box, it removes the key frame at the playhead. */
export function setBox(id: string, box?: Area): boolean {
  return editObject(box ? 'Place a box' : 'Remove a key frame', id, (document, object) => [
    putBox(document, object.id, playhead(), box),
    object.id,
  ]);
}

export function removePart(id: string): void {
  const relation = app().history.document.relations.find((each) => each.id === id);
  if (relation) editGraph('Remove a relation', relation, (document) => [removeRelation(document, id)]);
  else
    editObject('Remove an object', id, (document, object) => [
      withoutObjects(document, (each) => each.id === object.id),
    ]);
}

/** Brings an edge of the chosen object or relation to the playhead. */
export function setPartEdge(edge: 'start' | 'end'): void {
  const part = chosenPart(app());
  if (!part) return;
  const moved = { ...part, [edge]: oneFrame(playhead())[edge] };
  if (moved.start >= moved.end)
    hint(`It cannot ${edge === 'start' ? 'start after it ends' : 'end before it starts'}. Move its other edge first.`);
  else
    editGraph(`Move the ${edge} in the graph`, moved, (document) => [
      'verb' in moved ? putRelation(document, moved) : resizeObject(document, moved.id, moved),
      moved.id,
    ]);
}

/** Over the marked range, or else the drawn stretch at the playhead. */
export function revertGraph(): void {
  const span = selectedRange() ?? itemAt(decidedRuns(app(), GRAPH_LANE), playhead());
  if (!span) hint('No graph is drawn here.');
  else
    edit('Go back to the proposed graph', (document, set) =>
      clearGraph(document, set, [{ start: span.start, end: Math.min(span.end, frameTotal(app())) }]),
    );
}
