/** Drawing boxes on a picture with the pointer. */
import type { CSSProperties, PointerEvent } from 'react';
import type { Area, Point } from '../../case/reading';

/** Of the picture. A smaller drag is a click. */
export const LEAST_SIDE = 0.01;

export const placed = ([left, top, right, bottom]: Area): CSSProperties => ({
  left: `${100 * left}%`,
  top: `${100 * top}%`,
  width: `${100 * (right - left)}%`,
  height: `${100 * (bottom - top)}%`,
});

export const spanning =
  ([x, y]: Point) =>
  ([toX, toY]: Point): Area => [Math.min(x, toX), Math.min(y, toY), Math.max(x, toX), Math.max(y, toY)];

export function pointOf({ clientX, clientY, currentTarget }: PointerEvent): Point {
  const { left, top, width, height } = currentTarget.getBoundingClientRect();
  return [(clientX - left) / width, (clientY - top) / height].map((share) => Math.max(0, Math.min(1, share))) as Point;
}
