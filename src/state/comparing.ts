import { CONSENSUS, type Disagreement, disagreements, settle, withConsensus } from '../case/comparison';
import { lanesOf } from '../case/document';
import { putSet } from '../case/document-edits';
import type { Lanes } from '../case/lanes';
import { finishStarted } from './editing';
import { hint } from './notices';
import { seekToFrame } from './playback';
import { edit } from './saving';
import { activeLane, activeLanes, activeSet, isBlind, labelsOf, proposedLanes } from './selectors';
import { type AppState, MODEL, playhead, useApp } from './store';

const app = useApp.getState;

export interface Comparison {
  rightName: string;
  left: Lanes;
  right: Lanes;
  /** The set that settlements go to. Two people's go to a third, so that neither's work is changed. */
  settleIn: string;
  open: Disagreement[];
}

let last: { inputs: unknown[]; comparison: Comparison } | undefined;

export function comparisonOf(state: AppState): Comparison | undefined {
  const {
    comparedWith,
    history: { document },
  } = state;
  const own = activeSet(state).id;
  const other = document.sets.find(({ id }) => id === comparedWith && id !== own);
  if (isBlind(state) || (comparedWith !== MODEL && !other)) return undefined;
  const proposed = other ? undefined : proposedLanes(state);
  const inputs = [document, own, comparedWith, state.proposals && proposed];
  if (!last?.inputs.every((input, index) => input === inputs[index])) {
    const [left, right] = [activeLanes(state), proposed ?? lanesOf(document, other?.id ?? '')];
    const settleIn = other ? CONSENSUS.id : own;
    const open = disagreements(labelsOf(state), left, right, lanesOf(document, settleIn));
    last = { inputs, comparison: { rightName: other?.name ?? 'Model', left, right, settleIn, open } };
  }
  return last.comparison;
}

/** The selected disagreement, or else one at the playhead, on the chosen lane if there is one there. */
export function chosenDisagreement(state: AppState): Disagreement | undefined {
  const frame = state.selection?.start ?? playhead();
  const here = comparisonOf(state)?.open.filter(({ start, end }) => start <= frame && frame < end);
  return here?.find(({ lane }) => lane === activeLane(state)) ?? here?.[0];
}

export function showDisagreement(disagreement: Disagreement | undefined): void {
  if (!disagreement) {
    useApp.setState({ selection: undefined });
    hint('No disagreement is left to settle.');
    return;
  }
  const { lane, start, end } = disagreement;
  useApp.setState({ lane, selection: { start, end } });
  seekToFrame(start);
}

export function nextDisagreement(): void {
  const open = comparisonOf(app())?.open ?? [];
  const chosen = app().selection && chosenDisagreement(app());
  showDisagreement((chosen ? open[open.indexOf(chosen) + 1] : open.find(({ end }) => end > playhead())) ?? open[0]);
}

export function takeSide(side: 'left' | 'right'): void {
  const [comparison, disagreement] = [comparisonOf(app()), chosenDisagreement(app())];
  if (!comparison || !disagreement) {
    hint('There is no disagreement here. G goes to the next.');
    return;
  }
  const { comparedWith = MODEL } = app();
  edit('Settle a disagreement', (document, own) =>
    settle(
      comparedWith === MODEL ? document : withConsensus(document, own, comparedWith),
      comparison.settleIn,
      disagreement,
      side,
    ),
  );
  const open = comparisonOf(app())?.open ?? [];
  showDisagreement(open.find(({ start }) => start >= disagreement.start) ?? open[0]);
}

export function chooseSet(set: string): void {
  finishStarted();
  useApp.setState({ set, selection: undefined, part: undefined, doubt: undefined });
}

/** A new set is blind if the one in hand is, so that a second person never glimpses the model. */
export function addSet(name: string): boolean {
  const set = { id: crypto.randomUUID(), name, blind: isBlind(app()) };
  const added = name !== '' && edit(`Add the set ${name}`, (document) => putSet(document, set));
  if (added) chooseSet(set.id);
  return added;
}

export function toggleBlind(): void {
  const set = activeSet(app());
  edit(set.blind ? 'Leave blind mode' : 'Enter blind mode', (document) =>
    putSet(document, { ...set, blind: !set.blind }),
  );
  useApp.setState({ selection: undefined, doubt: undefined });
}
