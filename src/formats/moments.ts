/** Scene graphs as files hold them, a moment at a time, and how they become objects and relations that last. */
import { at } from '../case/arrays';
import { type CaseDocument, withLane } from '../case/document';
import { byStart, type Interval, itemAt, over, union } from '../case/intervals';
import { asRuns, GRAPH_LANE, runsOf } from '../case/lanes';
import type { Area } from '../case/reading';
import { clearGraph } from '../case/scene-edits';
import {
  byObjectAndFrame,
  CLOSE,
  CLOSE_NAME,
  type KeyFrame,
  keyFrameOf,
  MAX_OBJECTS,
  type Relation,
  type SceneObject,
} from '../case/scene-graph';
import { type SceneSource, scenesAt } from '../case/scenes';
import {
  findLabel,
  type Label,
  nameKey,
  newLabel,
  ofKind,
  type Term,
  type TermKind,
  type Word,
  wordsOf,
} from '../case/vocabulary';
import type { FoundSpan, Moment } from './model';

export function checkCounts(objects: number, relations: number, place: string): void {
  if (objects > MAX_OBJECTS || relations > MAX_OBJECTS ** 2)
    throw new Error(
      `${place} has more than the ${MAX_OBJECTS} objects, or ${MAX_OBJECTS ** 2} relations, that a frame can.`,
    );
}

/** Joins what is said of each name in consecutive moments into spans. */
export function spanJoiner(): { spans: FoundSpan[]; add(moment: Interval, name: string, absent: boolean): void } {
  const spans: FoundSpan[] = [];
  const open = new Map<string, FoundSpan>();
  const add = ({ start, end }: Interval, name: string, absent: boolean): void => {
    const last = open.get(name);
    if (last?.end === start && last.absent === absent) last.end = end;
    else open.set(name, at(spans, spans.push({ name, absent, start, end }) - 1));
  };
  return { spans, add };
}

const gapBetween = (a?: Area, b?: Area): number =>
  a && b ? Math.hypot(...a.map((side, index) => side - at(b, index))) : 0;

/** Lays `moments`, in frames and in order, over a set's graph. `toolOf` gives the label that a file's tool maps to. */
export function importMoments(
  document: CaseDocument,
  set: string,
  moments: readonly Moment[],
  toolOf: (name: string) => Label | undefined,
): CaseDocument {
  const terms: Term[] = [...document.terms];
  const known = new Map<string, string | undefined>([[`verb ${CLOSE_NAME}`, CLOSE]]);
  const idOf = (kind: TermKind | 'tool', name: string): string | undefined => {
    if (!known.has(`${kind} ${name}`)) {
      const word =
        kind === 'tool'
          ? toolOf(name)
          : (findLabel(ofKind(terms, kind), name) ?? at(terms, terms.push(newLabel(terms, kind, name)) - 1));
      known.set(`${kind} ${name}`, word?.kind === 'phase' ? undefined : word?.id);
    }
    return known.get(`${kind} ${name}`);
  };
  const covered = union(moments);
  const cleared = clearGraph(document, set, covered);
  // The same file gives the same ids, so that importing it again changes nothing.
  const taken = new Set([...cleared.objects, ...cleared.relations].map(({ id }) => id));
  let number = 0;
  const nextId = (): string => {
    while (taken.has(`${++number}`));
    return `${number}`;
  };

  const [objects, relations, keyFrames] = [[], [], []] as [SceneObject[], Relation[], KeyFrame[]];
  let before = { objects: [] as { object: SceneObject; box?: Area }[], relations: new Map<string, Relation>() };
  for (const { start, end, nodes, edges, stated = false } of moments) {
    const now = nodes.map(({ name, kind, box }) => {
      const label = idOf(kind, name);
      if (!label) return undefined;
      const [nearest] = before.objects
        .filter((old) => old.object.label === label && old.object.end === start && !old.box === !box)
        .sort((a, b) => gapBetween(a.box, box) - gapBetween(b.box, box));
      const object = nearest?.object ?? at(objects, objects.push({ id: nextId(), set, label, start, end, stated }) - 1);
      object.end = end;
      if (box) keyFrames.push(keyFrameOf(object.id, start, box));
      return { object, box };
    });
    const linked = new Map<string, Relation>();
    for (const edge of edges) {
      const [from, to, verb] = [
        now[edge.from]?.object.id,
        now[edge.to]?.object.id,
        idOf('verb', nameKey(edge.verb) === nameKey(CLOSE_NAME) ? CLOSE_NAME : edge.verb),
      ];
      const key = `${from} ${verb} ${to}`;
      if (!from || !to || !verb || from === to || linked.has(key)) continue;
      const relation =
        before.relations.get(key) ?? at(relations, relations.push({ id: nextId(), from, verb, to, start, end }) - 1);
      relation.end = end;
      linked.set(key, relation);
    }
    before = { objects: now.filter((each) => each !== undefined), relations: linked };
  }
  const changed = {
    ...cleared,
    terms,
    objects: cleared.objects.concat(objects).sort(byStart),
    relations: cleared.relations.concat(relations).sort(byStart),
    keyFrames: cleared.keyFrames.concat(keyFrames).sort(byObjectAndFrame),
  };
  return withLane(changed, set, GRAPH_LANE, (runs) => over(runs, asRuns(covered, GRAPH_LANE, 'imported')));
}

/** A drawn graph, cut wherever anything in it starts, ends or has a key frame. */
export function momentsOf(source: SceneSource): Moment[] {
  const { objects, relations, keyFrames } = source.graph;
  const covered = runsOf(source.lanes, GRAPH_LANE);
  const cuts = [...covered, ...objects, ...relations].flatMap(({ start, end }) => [start, end]);
  const frames = [...new Set([...cuts, ...keyFrames.map(({ frame }) => frame)])].sort((a, b) => a - b);
  const words = new Map(wordsOf(source).map((word) => [word.id, word]));
  const stated = new Set(objects.filter((object) => object.stated).map(({ id }) => id));
  return scenesAt(source, frames).flatMap((scene, index) => {
    if (!scene || !itemAt(covered, at(frames, index))) return [];
    const isStated = scene.nodes.some(({ id }) => stated.has(id));
    return {
      start: at(frames, index),
      end: at(frames, index + 1),
      stated: isStated,
      nodes: scene.nodes.map(({ label, box }) => ({
        ...(words.get(label) as Word & { kind: 'tool' | 'anatomy' }),
        box,
      })),
      edges: scene.edges
        .filter(({ id }) => id || isStated)
        .map((edge) => ({ ...edge, verb: words.get(edge.verb)?.name ?? CLOSE_NAME })),
    };
  });
}

/** A box from a file, which may run off the picture. One with no area is none. */
export function boxWithin(corners: number[]): Area | undefined {
  const [left = 0, top = 0, right = 0, bottom = 0] = corners.map((value) => Math.max(0, Math.min(1, value)));
  return left < right && top < bottom ? [left, top, right, bottom] : undefined;
}

export const rounded = (value: number, decimals = 6): number => Number(value.toFixed(decimals));
