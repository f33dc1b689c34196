/** How much of the case is decided, beside the headings of its tools and its phases. */
import { type ReactElement, useMemo } from 'react';
import { lanesOf, reviewedSpans } from '../../case/document';
import { type FrameTable, secondsCovered } from '../../case/frame-table';
import { gaps, type Interval, outside } from '../../case/intervals';
import { PHASE_LANE } from '../../case/lanes';
import { clockTime } from '../../case/wording';
import { acceptAllPhases } from '../../state/deciding';
import { activeSet, decidedRuns, proposedOn } from '../../state/selectors';
import { useApp } from '../../state/store';

const secondsLeft = (table: FrameTable, done: readonly Interval[]): number =>
  secondsCovered(table, gaps(done, table.times.length));

const shareDone = (table: FrameTable, left: number): string => `${Math.floor(100 * (1 - left / table.duration))}%`;

export function ToolsReviewed({ table }: { table: FrameTable }): ReactElement {
  const document = useApp((state) => state.history.document);
  const set = useApp((state) => activeSet(state).id);
  const left = useMemo(
    () => secondsLeft(table, reviewedSpans(document.labels, lanesOf(document, set))),
    [document, set, table],
  );
  return (
    <span className="reviewed small" data-done={left === 0} title={`${clockTime(Math.ceil(left))} left`}>
      {left > 0 ? `${shareDone(table, left)} reviewed` : 'All reviewed'}
    </span>
  );
}

export function PhasesDecided({ table }: { table: FrameTable }): ReactElement {
  const decided = useApp((state) => decidedRuns(state, PHASE_LANE));
  const mayAccept = useApp((state) => !state.readOnly && outside(proposedOn(state, PHASE_LANE), decided).length > 0);
  const left = secondsLeft(table, decided);
  return (
    <>
      <span className="decided small" data-done={left === 0}>
        {left > 0 ? `${shareDone(table, left)} decided` : 'All decided'}
      </span>
      {mayAccept && (
        <button type="button" className="small" title="Accept every proposed phase" onClick={acceptAllPhases}>
          Accept all
        </button>
      )}
    </>
  );
}
