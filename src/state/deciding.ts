/** Accepting and rejecting proposals. */
import { reviewedSpans, withLane } from '../case/document';
import { type Interval, outside, within } from '../case/intervals';
import { accept, erase, reject } from '../case/lane-edits';
import { OUTSIDE_LANE, PHASE_LANE, type Run, runsOf } from '../case/lanes';
import { ofKind } from '../case/vocabulary';
import { editLane, finishStarted, nameOf, selectAt, selectedRange, withItem } from './editing';
import { hint } from './notices';
import { edit } from './saving';
import {
  activeLane,
  activeLanes,
  decidedRuns,
  hasPictures,
  isBlind,
  isProposal,
  labelsOf,
  proposedLanes,
  proposedOn,
} from './selectors';
import { playhead, useApp } from './store';

const app = useApp.getState;

const isOnOutside = (): boolean => activeLane(app()) === OUTSIDE_LANE;

/** Every tool's lane or, if it is the chosen one, the out-of-body lane alone. */
function onDecidedLanes(title: string, change: (runs: readonly Run[], lane: string) => readonly Run[]): void {
  const lanes = isOnOutside() ? [OUTSIDE_LANE] : ofKind(labelsOf(app()), 'tool').map(({ id }) => id);
  edit(title, (document, set) =>
    lanes.reduce((changed, lane) => withLane(changed, set, lane, (runs) => change(runs, lane)), document),
  );
  if (isOnOutside()) hint("That was for the out-of-body lane alone. On a tool's lane, it is for the tools.");
  useApp.setState({ selection: undefined });
}

function acceptPhases(span: Interval, proposed: readonly Run[]): void {
  const accepted = editLane('Accept phases', PHASE_LANE, (runs) => accept(runs, span, proposed));
  if (accepted && activeLane(app()) === PHASE_LANE)
    hint("The phases are accepted. On a tool's lane, this accepts the tools.");
  useApp.setState({ selection: undefined });
}

/** Takes a span as it looks: proposals become labels, and a tool with none is absent. Phases go apart, on their own lane. */
function acceptSpan(span: Interval): void {
  if (isOnOutside()) {
    onDecidedLanes('Accept', (runs) => accept(runs, span, proposedOn(app(), OUTSIDE_LANE)));
    return;
  }
  const phases = runsOf(proposedLanes(app()), PHASE_LANE);
  if (activeLane(app()) === PHASE_LANE && outside(within(phases, [span]), decidedRuns(app(), PHASE_LANE)).length > 0) {
    acceptPhases(span, phases);
    return;
  }
  // Or every tool would be decided to be absent. A case's stored analysis arrives a moment after the case.
  if (!app().proposals && (app().modelLoading || (app().model && hasPictures(app()))) && !isBlind(app())) {
    hint('The model is still loading, so there is nothing to accept yet.');
    return;
  }
  finishStarted();
  const proposed = proposedLanes(app());
  onDecidedLanes('Accept', (runs, lane) =>
    lane in proposed ? accept(runs, span, runsOf(proposed, lane)) : reject(runs, span),
  );
  if (outside([span], reviewedSpans(labelsOf(app()), activeLanes(app()))).length > 0)
    hint('Part of that is not analysed yet, and stays unreviewed.');
}

const rejectSpan = (span: Interval): void => onDecidedLanes('Reject', (runs) => reject(runs, span));

const upToPlayhead = (): Interval => ({ start: 0, end: playhead() + 1 });

export const acceptToPlayhead = (): void => acceptSpan(upToPlayhead());
export const acceptAllPhases = (): void => acceptPhases({ start: 0, end: Infinity }, proposedOn(app(), PHASE_LANE));
export const rejectToPlayhead = (): void => rejectSpan(upToPlayhead());

export function acceptChosen(): void {
  const range = selectedRange();
  if (range) {
    acceptSpan(range);
    return;
  }
  withItem((item) => {
    if (!isProposal(app(), item)) {
      hint('That is decided already.');
      return;
    }
    editLane(`Accept ${nameOf(item.value)}`, item.lane, (runs) => accept(runs, item, proposedOn(app(), item.lane)));
    selectAt(item.lane, item.start);
  });
}

/** Rejects a proposal or a range's proposals, or deletes an interval. */
export function rejectChosen(): void {
  const range = selectedRange();
  if (range) {
    rejectSpan(range);
    return;
  }
  withItem((item) => {
    if (item.lane === PHASE_LANE && isProposal(app(), item)) {
      hint('Some phase is always under way. Put the right one in its place, with Shift and a number.');
      return;
    }
    editLane(`${isProposal(app(), item) ? 'Reject' : 'Delete'} ${nameOf(item.value)}`, item.lane, (runs) =>
      erase(runs, item.lane, item),
    );
    useApp.setState({ selection: undefined });
  });
}

export function reopenRange(): void {
  const range = selectedRange();
  if (range) onDecidedLanes('Mark unreviewed', (runs) => outside(runs, [range]));
  else hint('Mark a range with I and O first.');
}
