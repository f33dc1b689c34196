import { at } from '../case/arrays';
import { itemAt } from '../case/intervals';
import type { Concealment, Safeguards } from './concealment';
import { type Screening, scoreAt } from './screening';

export const STRIP_WIDTH = 320;
const STRIP = { least: 12, most: 120, secondsEach: 4 };

/**
 * The frames that a person looks at before `frames` leave: the first, the last and, from each equal share between, the
 * sharp one that looks most like a view outside the body.
 */
export function stripOf(frames: readonly number[], screening: Screening, { blurred }: Concealment): number[] {
  const { times } = screening.table;
  const [first, last] = [at(frames, 0), at(frames, frames.length - 1)];
  const wanted = Math.ceil((at(times, last) - at(times, first)) / STRIP.secondsEach);
  const count = Math.max(STRIP.least, Math.min(STRIP.most, wanted));
  if (frames.length <= count) return [...frames];
  const risk = (frame: number): number =>
    itemAt(blurred, frame) ? -Infinity : Math.max(-Number.MAX_VALUE, scoreAt(screening, frame));
  const edge = (share: number): number => 1 + Math.floor((share * (frames.length - 2)) / (count - 2));
  const between = Array.from({ length: count - 2 }, (_, share) =>
    frames.slice(edge(share), edge(share + 1)).reduce((worst, frame) => (risk(frame) > risk(worst) ? frame : worst)),
  );
  return [first, ...between, last];
}

/** In how many of `frames` the scope's circle was not found. */
export const rimlessCount = (frames: readonly number[], { fields }: Concealment): number =>
  frames.filter((frame) => itemAt(fields, frame)?.from === 'bounds').length;

/** What the person who confirms the strip should know. */
export function warningsOf(
  frames: readonly number[],
  concealment: Concealment,
  { blur, margins }: Safeguards,
): string[] {
  const rimless = rimlessCount(frames, concealment);
  return [
    !blur && 'Views outside the body are not blurred.',
    !margins && 'Any writing around the picture is left in.',
    rimless > 0 &&
      `The scope's circle does not show in ${rimless < frames.length ? 'part of ' : ''}this, so only the borders and corners are black. Look for writing on the picture, and mask it.`,
  ].filter((line) => typeof line === 'string');
}
