/** Where an operation departs from the prototypes. */
import { at } from '../case/arrays';
import { bridged, type Interval, runsWhere } from '../case/intervals';
import type { Course } from './course';
import type { GraphKind, Limits } from './model-file';
import type { Encoding } from './network';
import { type Atlas, matchParts, nearestIn, type Outlier } from './outliers';

/** For this long after a change, the paper's signal still measures against the phase just left. */
const JUST_LEFT = 30;
/** Within this many seconds of a change, whatever belongs to either phase is in place. */
const NEAR_CHANGE = 20;
/** A chapter this short, inside another phase, is an event in that phase. */
const DETOUR = 60;
/** A sign must hold for this many seconds, and flags nearer than `APART` are one. */
const HELD = 8;
const APART = 30;

export interface Followed {
  course: Course;
  encodings: readonly (Encoding | undefined)[];
  chapters: Int16Array;
}

/** The chapters, without their detours. */
export function phasesUnderWay(chapters: Int16Array): Int16Array {
  const phases = chapters.slice();
  for (let start = 1; start < phases.length; start++) {
    const before = at(phases, start - 1);
    if (phases[start] === before || before < 0) continue;
    const back = phases.subarray(start, start + DETOUR + 1).indexOf(before);
    if (back > 0) phases.fill(before, start, start + back);
  }
  return phases;
}

/** A second's objects and relations, the most out of place first, each by the phase nearby that it suits best. */
export function outliersAt(
  atlas: Atlas,
  centres: Float32Array[][],
  course: Course,
  underWay: Int16Array,
  second: number,
  encoding: Encoding,
): Outlier[] {
  const frame = course.frames[second];
  const nearby = new Set(underWay.subarray(Math.max(0, second - NEAR_CHANGE), second + NEAR_CHANGE + 1));
  nearby.delete(-1);
  if (!frame || nearby.size === 0) return [];
  return [...nearby]
    .map((phase) => matchParts(atlas, centres, frame, encoding, phase))
    .reduce((kept, other) => kept.map((part, index) => (at(other, index).score < part.score ? at(other, index) : part)))
    .sort((a, b) => b.score - a.score);
}

/** A value a second, or NaN where there is no scene. */
export interface Signs {
  /** To the prototypes of the phase just left or under way. */
  own: Float32Array;
  /** To the nearest prototype of any phase. */
  distance: Float32Array;
  /** The score of the worst outlier. */
  outlier: Float32Array;
}

export function signsOf(atlas: Atlas, centres: Float32Array[][], { course, encodings, chapters }: Followed): Signs {
  const underWay = phasesUnderWay(chapters);
  const each = (value: (encoding: Encoding, second: number) => number): Float32Array =>
    Float32Array.from(encodings, (encoding, second) => (encoding ? value(encoding, second) : Number.NaN));
  return {
    own: each(({ distances }, second) => {
      const left = chapters[Math.max(at(course.starts, second), second - JUST_LEFT)] ?? -1;
      return at(distances, nearestIn(distances, left < 0 ? at(chapters, second) : left));
    }),
    distance: each(({ distances }) => Math.min(...distances)),
    outlier: each(
      (encoding, second) => outliersAt(atlas, centres, course, underWay, second, encoding)[0]?.score ?? -Infinity,
    ),
  };
}

export const kindAt = (course: Course, second: number): GraphKind =>
  course.frames[second]?.scene.drawn ? 'drawn' : 'tools';

/** The seconds in which `isOver` holds for long enough, with those that are near each other joined. */
export function heldRuns(seconds: number, isOver: (second: number) => boolean): Interval[] {
  return bridged(
    runsWhere(seconds, isOver).filter(({ start, end }) => end - start >= HELD),
    APART,
  );
}

/** In seconds. Each has the one in which it is furthest over a limit. */
export function flagsOf(course: Course, signs: Signs, limits: Limits): (Interval & { peak: number })[] {
  const excess = signs.distance.map((distance, second) => {
    const limit = limits[kindAt(course, second)];
    return Math.max(distance - limit.distance, at(signs.outlier, second) - limit.outlier);
  });
  return heldRuns(excess.length, (second) => at(excess, second) > 0).map(({ start, end }) => {
    let peak = start;
    for (let second = start; second < end; second++) if (at(excess, second) > at(excess, peak)) peak = second;
    return { start, end, peak };
  });
}
