import { countWhile } from './arrays';

/** Frames `[start, end)`. Lists of them are sorted and do not overlap, unless said otherwise. */
export interface Interval {
  start: number;
  end: number;
}

/** The longest runs of indices below `length` at which `holds` is true. */
export function runsWhere(length: number, holds: (index: number) => boolean): Interval[] {
  const runs: Interval[] = [];
  for (let index = 0; index < length; index++) {
    if (!holds(index)) continue;
    const last = runs.at(-1);
    if (last?.end === index) last.end++;
    else runs.push({ start: index, end: index + 1 });
  }
  return runs;
}

export const byStart = (a: Interval, b: Interval): number => a.start - b.start;

/** The frames that any of `intervals` covers. They may overlap, and come in any order. */
export function union(intervals: readonly Interval[]): Interval[] {
  const joined: Interval[] = [];
  for (const { start, end } of intervals.toSorted(byStart)) {
    const last = joined.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else if (start < end) joined.push({ start, end });
  }
  return joined;
}

/** Calls `visit` for each overlap of an item of `left` with one of `right`, in order. */
export function eachOverlap<Left extends Interval, Right extends Interval>(
  left: readonly Left[],
  right: readonly Right[],
  visit: (start: number, end: number, left: Left, right: Right) => void,
): void {
  for (let i = 0, j = 0; i < left.length && j < right.length; ) {
    const a = left[i] as Left;
    const b = right[j] as Right;
    if (a.start < b.end && b.start < a.end) visit(Math.max(a.start, b.start), Math.min(a.end, b.end), a, b);
    if (a.end <= b.end) i++;
    else j++;
  }
}

/** The parts of `items` inside `spans`. An item that is wholly inside one is kept as the same object. */
export function within<Item extends Interval>(items: readonly Item[], spans: readonly Interval[]): Item[] {
  const parts: Item[] = [];
  eachOverlap(items, spans, (start, end, item) =>
    parts.push(start === item.start && end === item.end ? item : { ...item, start, end }),
  );
  return parts;
}

/** The frames below `frames` that `spans` leave out. */
export function gaps(spans: readonly Interval[], frames = Infinity): Interval[] {
  const found: Interval[] = [];
  let start = 0;
  for (const span of spans) {
    if (start < Math.min(span.start, frames)) found.push({ start, end: Math.min(span.start, frames) });
    start = span.end;
  }
  if (start < frames) found.push({ start, end: frames });
  return found;
}

export function outside<Item extends Interval>(items: readonly Item[], spans: readonly Interval[]): Item[] {
  return within(items, gaps(spans));
}

/** The items that overlap a span, whole. */
export function overlapping<Item extends Interval>(items: readonly Item[], { start, end }: Interval): Item[] {
  return items.slice(
    countWhile(items, (item) => item.end <= start),
    countWhile(items, (item) => item.start < end),
  );
}

export const oneFrame = (frame: number): Interval => ({ start: frame, end: frame + 1 });

export const framesIn = ({ start, end }: Interval): number[] =>
  Array.from({ length: end - start }, (_, offset) => start + offset);

export function itemAt<Item extends Interval>(items: readonly Item[], frame: number): Item | undefined {
  return overlapping(items, oneFrame(frame))[0];
}

export function frameCount(spans: readonly Interval[]): number {
  return spans.reduce((sum, { start, end }) => sum + end - start, 0);
}

/** `top`, with what of `base` it leaves uncovered. Nothing is joined. */
export function over<Item extends Interval>(base: readonly Item[], top: readonly Item[]): Item[] {
  return outside(base, top).concat(top).sort(byStart);
}

/** Spans that are nearer than `gap` become one. */
export function bridged(spans: readonly Interval[], gap: number): Interval[] {
  const joined: Interval[] = [];
  for (const { start, end } of spans) {
    const last = joined.at(-1);
    if (last && start - last.end < gap) last.end = end;
    else joined.push({ start, end });
  }
  return joined;
}
