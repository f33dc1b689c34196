/** From people's decisions to frames that a model can learn from. */
import { at } from '../../case/arrays';
import { chooseFrames, type FrameTable, timeOf } from '../../case/frame-table';
import { Grid } from '../../case/grid';
import { outside } from '../../case/intervals';
import { ABSENT, type Lanes, type Run, runsOf, UNSURE_LANE } from '../../case/lanes';
import { modelLabel } from '../../case/proposals';
import type { Label } from '../../case/vocabulary';
import type { Truth } from '../../tensor/metrics';

export interface LabelledCase {
  title: string;
  /** Its recording's. */
  fingerprint: string;
  table: FrameTable;
  labels: readonly Label[];
  lanes: Lanes;
}

export interface Example {
  /** An index into the cases. */
  from: number;
  frame: number;
  time: number;
  /** It is the first frame of its second. Only those are scored, and make the smoother's steps. */
  onSecond: boolean;
  truth: Truth;
  /** The same, less what was only accepted from a model. */
  byPerson: Truth;
}

const LABEL_SECONDS = 1 + 1e-6;

/**
 * The frames of a lane that can be trusted. A file's label is often of one frame a second, so its last second before a
 * change is left out. Unlabelled frames between two equal labels a second apart take their value, as in the paper.
 */
function trusted(runs: readonly Run[], table: FrameTable): Run[] {
  return runs.map((run, index) => {
    const next = runs[index + 1];
    if (next?.value === run.value && timeOf(table, next.start) - timeOf(table, run.end - 1) <= LABEL_SECONDS)
      return { ...run, end: next.start };
    let { end } = run;
    const latest = timeOf(table, end) - 2 + LABEL_SECONDS;
    while (run.origin === 'imported' && end > run.start + 1 && timeOf(table, end - 1) > latest) end--;
    return { ...run, end };
  });
}

/** Every grid frame at which one of `tools` is decided, and nobody was unsure. Equal neighbours share their truths. */
export function examplesOf({ table, labels, lanes }: LabelledCase, from: number, tools: readonly string[]): Example[] {
  const cursors = tools.map((name) => {
    const decided = runsOf(lanes, modelLabel(labels, name)?.id ?? '');
    return { runs: outside(trusted(decided, table), runsOf(lanes, UNSURE_LANE)), index: 0 };
  });
  const seconds = new Set(chooseFrames(table));
  const examples: Example[] = [];
  let now: Pick<Example, 'truth' | 'byPerson'> | undefined;
  let until = 0;
  for (const frame of new Grid(table).frames) {
    if (frame >= until) {
      until = Infinity;
      const runs = cursors.map((cursor) => {
        while ((cursor.runs[cursor.index]?.end ?? Infinity) <= frame) cursor.index++;
        const run = cursor.runs[cursor.index];
        if (run) until = Math.min(until, run.start > frame ? run.start : run.end);
        return run && run.start <= frame ? run : undefined;
      });
      const truth = runs.map((run) => run && run.value !== ABSENT);
      const byPerson = truth.map((value, tool) => (runs[tool]?.origin === 'accepted' ? undefined : value));
      now = runs.some(Boolean) ? { truth, byPerson } : undefined;
    }
    if (now) examples.push({ from, frame, time: at(table.times, frame), onSecond: seconds.has(frame), ...now });
  }
  return examples;
}

/** How many of `examples` say that a tool is there, or that it is not. */
export function countOf(examples: readonly Example[], tool: number, present: boolean): number {
  return examples.reduce((count, { truth }) => count + Number(truth[tool] === present), 0);
}
