import { decidedSpans, type LabelSet, labellingOf, laneKey, laneOf, lanesOf, setOf } from '../case/document';
import { byStart, itemAt, oneFrame, outside, overlapping } from '../case/intervals';
import { ABSENT, type Lanes, OUTSIDE_LANE, PHASE_LANE, present, type Run, runsOf, UNSURE_LANE } from '../case/lanes';
import { modelLabel } from '../case/proposals';
import type { SceneSource } from '../case/scenes';
import { type Label, ofKind } from '../case/vocabulary';
import { proposedOutside } from '../privacy/screening';
import { fitsLabels } from '../protoflow/phase-runs';
import { type AppState, type Item, playhead } from './store';

export const labelsOf = (state: AppState): readonly Label[] => state.history.document.labels;

export const activeSet = ({ history, set }: AppState): LabelSet => setOf(history.document, set);

export const isBlind = (state: AppState): boolean => activeSet(state).blind;

export const activeLanes = (state: AppState): Lanes => lanesOf(state.history.document, activeSet(state).id);

export const decidedRuns = (state: AppState, lane: string): readonly Run[] =>
  runsOf(state.history.document.lanes, laneKey(activeSet(state).id, lane));

const NO_LANES: Lanes = {};
let proposed = { tools: NO_LANES, phases: undefined as unknown, lanes: NO_LANES };

/** The same object for as long as the proposals are the same. */
export function proposedLanes(state: AppState): Lanes {
  if (isBlind(state)) return NO_LANES;
  const [tools, phases] = [state.proposals?.lanes(labelsOf(state)) ?? NO_LANES, state.workflow?.runs];
  if (tools !== proposed.tools || phases !== proposed.phases)
    proposed = { tools, phases, lanes: phases ? { ...tools, [PHASE_LANE]: phases } : tools };
  return proposed.lanes;
}

/** Blind mode hides the models of tools and phases, and never the screening. */
export function proposedOn(state: AppState, lane: string): readonly Run[] {
  return lane === OUTSIDE_LANE && state.screening
    ? proposedOutside(state.screening)
    : runsOf(proposedLanes(state), lane);
}

export const hasPictures = ({ current }: AppState): boolean => current !== undefined && current.source.kind !== 'none';

export const hasSound = ({ current }: AppState): boolean =>
  [current?.soundStart, ...(current?.partSoundStarts ?? [])].some((start) => start !== undefined);

export function sceneSourceOf(state: AppState): SceneSource {
  return { ...labellingOf(state.history.document, activeSet(state).id), proposed: proposedLanes(state) };
}

export const fitsPhases = (state: AppState): boolean =>
  state.phaseModel !== undefined && fitsLabels(state.phaseModel, labelsOf(state));

export const showsPhases = (state: AppState): boolean => !isBlind(state) && fitsPhases(state);

export const frameTotal = ({ current }: AppState): number => current?.table.times.length ?? 0;

/** The lanes that can be edited, top to bottom. */
export function laneOrder(state: AppState): string[] {
  return [
    PHASE_LANE,
    ...ofKind(labelsOf(state), 'tool').map(laneOf),
    UNSURE_LANE,
    ...(hasPictures(state) ? [OUTSIDE_LANE] : []),
  ];
}

/** The vocabulary can lose the lane that was chosen. */
export const activeLane = (state: AppState): string =>
  laneOrder(state).includes(state.lane) ? state.lane : PHASE_LANE;

/** A lane's intervals and its open proposals, in order. */
export function itemsOn(state: AppState, lane: string): Run[] {
  const runs = decidedRuns(state, lane);
  return present(runs)
    .concat(outside(present(proposedOn(state, lane)), decidedSpans(runs)))
    .sort(byStart);
}

export function itemOn(state: AppState, lane: string, frame: number): Item | undefined {
  const runs = decidedRuns(state, lane);
  const run =
    itemAt(runs, frame) ??
    itemAt(outside(overlapping(proposedOn(state, lane), oneFrame(frame)), decidedSpans(runs)), frame);
  return run && run.value !== ABSENT ? { lane, start: run.start, end: run.end, value: run.value } : undefined;
}

/** What a command works on: the selected item or, with nothing selected, the one under the playhead. */
export function targetItem(state: AppState): Item | undefined {
  const { selection } = state;
  if (!selection) return itemOn(state, activeLane(state), playhead());
  return selection.lane === undefined ? undefined : selection;
}

export const isProposal = (state: AppState, item: Item): boolean => !itemAt(decidedRuns(state, item.lane), item.start);

/** What a new interval on a lane is. */
export function valueFor(state: AppState, lane: string): string | undefined {
  const phases = ofKind(labelsOf(state), 'phase');
  return lane === PHASE_LANE ? (phases.find(({ id }) => id === state.brush) ?? phases[0])?.id : lane;
}

/** For each of the model's tools, the case's label, or else a plain one. */
export function modelLabels(tools: readonly string[], labels: readonly Label[]): Label[] {
  return tools.map(
    (name) => modelLabel(labels, name) ?? { id: name, kind: 'tool', name, colour: '#c8ced8', definition: '' },
  );
}

/** Whether a tool's map and name belong on the picture. */
export function showsTool(state: AppState, tool: Label): boolean {
  // The Critical View of Safety is judged on the bare picture.
  const isJudging = state.screen === 'review' && state.safetyShown && !state.phasesShown;
  return state.heatShown && !isJudging && !isBlind(state) && (state.solo === undefined || state.solo === tool.id);
}

/** The open case is on the screen. */
export const inCase = ({ current, cover }: AppState): boolean => current !== undefined && !cover;
