/** What a person can do to a scene graph. */
import { put } from './arrays';
import { type CaseDocument, lanesOf, withLane } from './document';
import { byStart, gaps, type Interval, itemAt, outside, over, overlapping, union, within } from './intervals';
import { paint } from './lane-edits';
import { GRAPH_LANE, type Lanes, present, runsOf } from './lanes';
import type { Area } from './reading';
import {
  boxAt,
  byObjectAndFrame,
  CLOSE,
  type KeyFrame,
  keyFrameOf,
  keyFramesBefore,
  keyFramesOf,
  MAX_OBJECTS,
  type Relation,
  type SceneObject,
} from './scene-graph';
import { ofKind } from './vocabulary';

const overlaps = (a: Interval, b: Interval): boolean => a.start < b.end && b.start < a.end;
const hull = (...spans: Interval[]): Interval => ({
  start: Math.min(...spans.map(({ start }) => start)),
  end: Math.max(...spans.map(({ end }) => end)),
});

const putInOrder = <Item extends Interval & { id: string }>(items: readonly Item[], item: Item): Item[] =>
  put(items, item).sort(byStart);

const newObject = (set: string, label: string, { start, end }: Interval): SceneObject => ({
  id: crypto.randomUUID(),
  set,
  label,
  start,
  end,
  stated: false,
});

/** Their relations and boxes go with them. */
export function withoutObjects(document: CaseDocument, goes: (object: SceneObject) => boolean): CaseDocument {
  const gone = new Set(document.objects.filter(goes).map(({ id }) => id));
  return {
    ...document,
    objects: document.objects.filter(({ id }) => !gone.has(id)),
    relations: document.relations.filter(({ from, to }) => !gone.has(from) && !gone.has(to)),
    keyFrames: document.keyFrames.filter(({ object }) => !gone.has(object)),
  };
}

/** Takes the proposed graph over a span as the person's own, so that an edit there changes only what it says. */
export function takeOver(document: CaseDocument, set: string, span: Interval, proposed: Lanes): CaseDocument {
  const lanes = lanesOf(document, set);
  const open = within([span], gaps(runsOf(lanes, GRAPH_LANE)));
  if (open.length === 0) return document;
  const taken = ofKind(document.labels, 'tool').flatMap(({ id }) => {
    const shown = over(overlapping(runsOf(proposed, id), span), overlapping(runsOf(lanes, id), span));
    return within(union(present(shown)), open).map((each) => newObject(set, id, each));
  });
  const objects = document.objects.concat(taken).sort(byStart);
  return withLane({ ...document, objects }, set, GRAPH_LANE, (runs) => paint(runs, span, GRAPH_LANE));
}

export function addObject(
  document: CaseDocument,
  set: string,
  label: string,
  span: Interval,
): [CaseDocument, id: string] {
  const others = document.objects.filter(
    (other) => other.set === set && overlaps(other, { start: span.start, end: span.start + 1 }),
  );
  if (others.length >= MAX_OBJECTS) throw new Error(`A frame can have ${MAX_OBJECTS} objects at most.`);
  const made = newObject(set, label, span);
  return [{ ...document, objects: putInOrder(document.objects, made) }, made.id];
}

/** Makes an object last through a span. Others of its kind there, before or after it, are the same one, and join it. */
function stretchObject(document: CaseDocument, object: SceneObject, span: Interval): CaseDocument {
  const parts = [object];
  for (const other of document.objects) {
    if (
      other.set === object.set &&
      other.label === object.label &&
      overlaps(other, span) &&
      !parts.some((part) => overlaps(part, other))
    )
      parts.push(other);
  }
  const own = (id: string): string => (parts.some((part) => part.id === id) ? object.id : id);
  const isStale = (key: KeyFrame): boolean =>
    parts.length > 1 && parts.some((part) => part.id === key.object && !itemAt([part], key.frame));
  return {
    ...document,
    objects: putInOrder(
      document.objects.filter(({ id }) => own(id) === id),
      { ...object, ...hull(span, ...parts) },
    ),
    relations: document.relations.map((each) =>
      own(each.from) === each.from && own(each.to) === each.to
        ? each
        : { ...each, from: own(each.from), to: own(each.to) },
    ),
    keyFrames: document.keyFrames
      .filter((key) => !isStale(key))
      .map((key) => (own(key.object) === key.object ? key : { ...key, object: object.id }))
      .sort(byObjectAndFrame),
  };
}

/** An object of that kind through the whole span: one that is there, the one at `frame` first, or else a new one. */
export function objectThrough(
  document: CaseDocument,
  set: string,
  label: string,
  span: Interval,
  frame: number,
  besides?: string,
): [CaseDocument, id: string] {
  const found = document.objects.filter(
    (each) => each.set === set && each.label === label && each.id !== besides && overlaps(each, span),
  );
  const object = found.find((each) => itemAt([each], frame)) ?? found[0];
  return object ? [stretchObject(document, object, span), object.id] : addObject(document, set, label, span);
}

function objectIn({ objects }: CaseDocument, id: string): SceneObject {
  const object = objects.find((each) => each.id === id);
  if (!object) throw new Error('That object is no longer in the graph.');
  return object;
}

/** Adds a relation, or moves the one with its id. Its objects stretch to hold it, and it takes in its like. */
export function putRelation(document: CaseDocument, relation: Relation): CaseDocument {
  const { from, verb, to } = relation;
  if (from === to) throw new Error('A relation needs two objects.');
  const stretched = [from, to].reduce(
    (changed, id) => stretchObject(changed, objectIn(changed, id), relation),
    document,
  );
  const like = stretched.relations.filter(
    (other) =>
      other.id !== relation.id &&
      other.from === from &&
      other.verb === verb &&
      other.to === to &&
      other.start <= relation.end &&
      relation.start <= other.end,
  );
  return {
    ...stretched,
    relations: putInOrder(
      stretched.relations.filter((other) => !like.includes(other)),
      { ...relation, ...hull(relation, ...like) },
    ),
  };
}

export function removeRelation(document: CaseDocument, id: string): CaseDocument {
  return { ...document, relations: document.relations.filter((relation) => relation.id !== id) };
}

/** Its relations are cut to fit. */
export function resizeObject(document: CaseDocument, id: string, { start, end }: Interval): CaseDocument {
  const objects = putInOrder(document.objects, { ...objectIn(document, id), start, end });
  const relations = document.relations.flatMap((each) =>
    each.from === id || each.to === id ? within([each], [{ start, end }]) : each,
  );
  const kept = { ...document, objects, relations: relations.sort(byStart) };
  return stretchObject(kept, objectIn(kept, id), { start, end });
}

/** With no box, it removes the key frame. What a file said of the object's neighbours no longer holds. */
export function putBox(document: CaseDocument, id: string, frame: number, box?: Area): CaseDocument {
  const [first = 0, end = 0] = [frame, frame + 1].map((edge) => keyFramesBefore(document.keyFrames, id, edge));
  const object = objectIn(document, id);
  return {
    ...document,
    objects: object.stated ? putInOrder(document.objects, { ...object, stated: false }) : document.objects,
    relations: document.relations.filter(({ from, verb, to }) => verb !== CLOSE || (from !== id && to !== id)),
    keyFrames: document.keyFrames.toSpliced(first, end - first, ...(box ? [keyFrameOf(id, frame, box)] : [])),
  };
}

/** Removes a set's graph from `spans`, where the proposed one then stands again. What lies outside stays as it was. */
export function clearGraph(document: CaseDocument, set: string, spans: readonly Interval[]): CaseDocument {
  const rest = <Item extends Interval & { id: string }>(item: Item): Item[] =>
    outside([item], overlapping(spans, item)).map((part, index) =>
      index > 0 ? { ...part, id: crypto.randomUUID() } : part,
    );
  const cut = new Map(
    document.objects
      .filter((each) => each.set === set && overlapping(spans, each).length > 0)
      .map((each) => [each.id, rest(each)]),
  );
  const partAt = (id: string, frame: number): string => itemAt(cut.get(id) ?? [], frame)?.id ?? id;
  const keptBoxes = [...cut].flatMap(([id, parts]) =>
    parts.flatMap((part) =>
      [
        ...new Set([part.start, ...keyFramesOf(document.keyFrames, id, part).map(({ frame }) => frame), part.end - 1]),
      ].flatMap((frame) => {
        const box = boxAt(document.keyFrames, id, frame);
        return box ? [keyFrameOf(part.id, frame, box)] : [];
      }),
    ),
  );
  const changed = {
    ...document,
    objects: document.objects.flatMap((object) => cut.get(object.id) ?? object).sort(byStart),
    relations: document.relations
      .flatMap((relation) =>
        cut.has(relation.from) || cut.has(relation.to)
          ? rest(relation).map((part) => ({
              ...part,
              from: partAt(part.from, part.start),
              to: partAt(part.to, part.start),
            }))
          : relation,
      )
      .sort(byStart),
    keyFrames: document.keyFrames
      .filter(({ object }) => !cut.has(object))
      .concat(keptBoxes)
      .sort(byObjectAndFrame),
  };
  return withLane(changed, set, GRAPH_LANE, (runs) => outside(runs, spans));
}
