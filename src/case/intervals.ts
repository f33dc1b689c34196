/** Frames `[start, end)`. */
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
