/** Labelled operations, as graphs to learn from. */
import { at, countWhile } from '../../case/arrays';
import { CLOSE } from '../../case/scene-graph';
import type { Naming } from '../../case/scene-words';
import type { Operation } from '../../case/scenes';
import { type Kind, nameKey, ofKind } from '../../case/vocabulary';
import { Course, placesIn } from '../course';
import type { View } from '../dynamic-graph';
import type { Inputs } from '../inputs';
import type { PhaseSettings } from './settings';

export interface Lesson extends Operation {
  /** Whose it is, for the prototypes that are drawn from it. */
  credit: string;
  /** How often it is drawn, against 1 for the others. */
  weight?: number;
  /** A spoiled copy, which teaches the network and describes nothing. */
  spoiled?: boolean;
}

export interface Labelled extends View {
  phase: number;
}

export interface Material {
  lesson: Lesson;
  course: Course;
  /** For each second, its phase's place, or −1. */
  labels: number[];
  /** The seconds with both a scene and a phase. */
  views: Labelled[];
}

const MID_OPERATION = 0.3;
const PACE_SPREAD = 0.7;

/** The words of one kind that are used, each once whatever its spelling. */
function wordsUsed(
  lessons: readonly Lesson[],
  kind: Kind,
  idsIn: (lesson: Lesson) => Iterable<string | undefined>,
): Naming[] {
  const found = new Map<string, Naming & { order: number }>();
  const ids = new Set<string>();
  for (const lesson of lessons) {
    const used = new Set(idsIn(lesson));
    for (const [order, { id, name }] of ofKind(lesson.words, kind).entries()) {
      if (used.has(id) && !ids.has(id) && !found.has(nameKey(name))) found.set(nameKey(name), { id, name, order });
      if (used.has(id)) ids.add(id);
    }
  }
  return [...found.values()].sort((a, b) => a.order - b.order).map(({ id, name }) => ({ id, name }));
}

export const phasesOf = (lessons: readonly Lesson[]): Naming[] =>
  wordsUsed(lessons, 'phase', ({ phases, scenes }) => phases.filter((_, second) => scenes[second]));

/** A model reads only what its training holds: positions, if most objects have them. */
export function inputsOf(lessons: readonly Lesson[], { window, memory }: PhaseSettings): Inputs {
  const nodesIn = ({ scenes }: Lesson): { label: string; box?: unknown }[] =>
    scenes.flatMap((scene) => scene?.nodes ?? []);
  const labelsIn = (lesson: Lesson): string[] => nodesIn(lesson).map(({ label }) => label);
  const nodes = lessons.flatMap(nodesIn);
  return {
    window,
    memory,
    positions: nodes.filter(({ box }) => box).length > nodes.length / 2,
    tools: wordsUsed(lessons, 'tool', labelsIn),
    anatomy: wordsUsed(lessons, 'anatomy', labelsIn),
    verbs: wordsUsed(lessons, 'verb', ({ scenes }) =>
      scenes.flatMap((scene) => scene?.edges.map(({ verb }) => verb).filter((verb) => verb !== CLOSE) ?? []),
    ),
  };
}

export function materialOf(lesson: Lesson, inputs: Inputs, phases: readonly Naming[]): Material {
  const course = new Course(inputs, lesson.words, lesson.scenes);
  const places = placesIn(phases, lesson.words, 'phase');
  const labels = lesson.phases.map((id) => places.get(id ?? '') ?? -1);
  const views = labels.flatMap((phase, second) =>
    phase >= 0 && course.frames[second] ? { course, second, phase } : [],
  );
  return { lesson, course, labels, views };
}

/** Draws graphs: operations evenly, at another pace, and some from a recording that starts late. */
export function drawing(materials: readonly Material[]): (random: () => number) => Labelled {
  let total = 0;
  const usable = materials
    .filter(({ views }) => views.length > 0)
    .map(({ lesson, views }) => {
      total += lesson.weight ?? 1;
      return { upTo: total, views };
    });
  return (random) => {
    const point = random() * total;
    const { views } = at(
      usable,
      countWhile(usable, ({ upTo }) => upTo <= point),
    );
    const view = at(views, Math.floor(random() * views.length));
    const first = at(view.course.starts, view.second);
    const start =
      random() < MID_OPERATION ? view.second - Math.floor((view.second - first + 1) * random() ** 1.5) : first;
    return { ...view, start, pace: Math.exp(PACE_SPREAD * (2 * random() - 1)) };
  };
}

/** About `count` seconds, evenly spaced, and as many from each operation. */
export function spreadOver(materials: readonly Material[], count: number): Labelled[] {
  return materials.flatMap(({ views }) => {
    const own = Math.min(views.length, Math.ceil(count / materials.length));
    return Array.from({ length: own }, (_, index) => at(views, Math.floor(((index + 0.5) * views.length) / own)));
  });
}
