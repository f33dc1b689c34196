/** What a person can do to one lane. Each returns the new runs. */
import { frameCount, gaps, type Interval, itemAt, outside, over, overlapping, within } from './intervals';
import { ABSENT, asRuns, overlay, PHASE_LANE, present, type Run, UNSURE_LANE } from './lanes';

type Runs = readonly Run[];

/** Sets `value` over a span, and takes in any interval of it that the span touches. */
export function paint(runs: Runs, { start, end }: Interval, value: string): Runs {
  const reach = (frame: number): Run | undefined => {
    const run = itemAt(runs, frame);
    return value !== ABSENT && run?.value === value ? run : undefined;
  };
  const span = { start: reach(start - 1)?.start ?? start, end: reach(end)?.end ?? end };
  return overlay(runs, asRuns([span], value, 'set'));
}

/** A tool is then decided to be absent. A phase or a mark is simply gone. */
export function erase(runs: Runs, lane: string, span: Interval): Runs {
  return lane === PHASE_LANE || lane === UNSURE_LANE ? outside(runs, [span]) : paint(runs, span, ABSENT);
}

/** Moves or resizes an interval, or a proposal, which thereby becomes a decision. It trims what it lands on. */
export function reshape(runs: Runs, lane: string, from: Interval & { value: string }, to: Interval): Runs {
  return over(erase(runs, lane, from), asRuns([to], from.value, 'set'));
}

/** Cuts the interval at `frame` in two, the second part starting there. */
export function split(runs: Runs, frame: number): Runs {
  return runs.flatMap((run) =>
    run.value !== ABSENT && run.start < frame && frame < run.end
      ? [
          { ...run, end: frame },
          { ...run, start: frame },
        ]
      : run,
  );
}

/** Joins the interval at `frame` with the next one, over whatever lies between. A phase takes in the next phase. */
export function mergeWithNext(runs: Runs, frame: number): Runs {
  const [first, next] = present(overlapping(runs, { start: frame, end: Infinity }));
  if (!first || !next || first.start > frame) return runs;
  return overlay(runs, asRuns([{ start: first.start, end: next.end }], first.value, 'set'));
}

/** Decides the unreviewed frames of a span as `proposed` says. Earlier decisions, and frames with no proposal, stay. */
export function accept(runs: Runs, span: Interval, proposed: Runs): Runs {
  return overlay(runs, within(within(overlapping(proposed, span), [span]), gaps(runs)));
}

/** Decides that a tool is absent in the unreviewed frames of a span. */
export function reject(runs: Runs, span: Interval): Runs {
  const open = within([span], gaps(runs));
  return frameCount(open) > 0 ? overlay(runs, asRuns(open, ABSENT, 'set')) : runs;
}
