/** Scene graphs as people draw them: objects and relations that last over intervals, and boxes at key frames. */
import { countWhile } from './arrays';
import type { Interval } from './intervals';
import type { Area } from './reading';

export interface SceneObject extends Interval {
  id: string;
  /** The label set that it belongs to. */
  set: string;
  /** A tool's or an anatomy's id. */
  label: string;
  /** A file said what it is close to, from outlines that are finer than its box. */
  stated: boolean;
}

/** It lies within both of its objects' intervals. */
export interface Relation extends Interval {
  id: string;
  from: string;
  /** A verb's id, or `CLOSE`. */
  verb: string;
  to: string;
}

/** A box, in 0..1 of the displayed picture. */
export interface KeyFrame {
  object: string;
  frame: number;
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Objects and relations are sorted by their start, and key frames by object and then frame. */
export interface SceneGraph {
  objects: readonly SceneObject[];
  relations: readonly Relation[];
  keyFrames: readonly KeyFrame[];
}

export const NO_GRAPH: SceneGraph = { objects: [], relations: [], keyFrames: [] };
export const CLOSE = '#close';
export const CLOSE_NAME = 'Close to';
/** Objects in one frame. */
export const MAX_OBJECTS = 100;
// Of the picture's width or height.
const CLOSE_GAP = 0.02;

export const byObjectAndFrame = (a: Pick<KeyFrame, 'object' | 'frame'>, b: typeof a): number =>
  a.object === b.object ? a.frame - b.frame : a.object < b.object ? -1 : 1;

export function keyFrameOf(object: string, frame: number, [left, top, right, bottom]: Area): KeyFrame {
  return { object, frame, left, top, right, bottom };
}

/** How many key frames sort before this one. */
export const keyFramesBefore = (keyFrames: readonly KeyFrame[], object: string, frame: number): number =>
  countWhile(keyFrames, (key) => byObjectAndFrame(key, { object, frame }) < 0);

export function keyFramesOf(
  keyFrames: readonly KeyFrame[],
  object: string,
  span = { start: 0, end: Infinity },
): KeyFrame[] {
  return keyFrames.slice(keyFramesBefore(keyFrames, object, span.start), keyFramesBefore(keyFrames, object, span.end));
}

/** Interpolated between key frames, and held before the first and after the last. */
export function boxAt(keyFrames: readonly KeyFrame[], object: string, frame: number): Area | undefined {
  const next = keyFramesBefore(keyFrames, object, frame + 1);
  const [from, to = from] = [keyFrames[next - 1], keyFrames[next]].filter((key) => key?.object === object);
  if (!from || !to) return undefined;
  const share = from === to ? 0 : (frame - from.frame) / (to.frame - from.frame);
  return (['left', 'top', 'right', 'bottom'] as const).map(
    (side) => from[side] + share * (to[side] - from[side]),
  ) as Area;
}

export function areClose(a: Area, b: Area): boolean {
  return Math.max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3]) <= CLOSE_GAP;
}

export function graphOf({ objects, relations, keyFrames }: SceneGraph, set: string): SceneGraph {
  const own = objects.filter((object) => object.set === set);
  if (own.length === objects.length) return { objects, relations, keyFrames };
  const ids = new Set(own.map(({ id }) => id));
  return {
    objects: own,
    relations: relations.filter(({ from }) => ids.has(from)),
    keyFrames: keyFrames.filter(({ object }) => ids.has(object)),
  };
}
