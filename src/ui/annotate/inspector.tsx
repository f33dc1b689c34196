import type { ReactElement } from 'react';
import type { Sign } from '../../case/doubts';
import { itemAt } from '../../case/intervals';
import { type Origin, OUTSIDE_LANE, PHASE_LANE } from '../../case/lanes';
import { nameOf } from '../../state/editing';
import { activeLane, decidedRuns, labelsOf, valueFor } from '../../state/selectors';
import { type AppState, useApp } from '../../state/store';
import { LabelName } from '../common/label-name';

const ORIGINS: Record<Origin, string> = {
  accepted: 'Accepted from the model',
  set: 'Set by a person',
  imported: 'Imported',
  settled: 'Settled in a comparison',
};

const SIGNS: Record<Sign, string> = {
  unconfident: 'low confidence',
  overruled: 'its confidence and its decision disagree',
  rare: 'a rare combination',
  flicker: 'flicker',
  contradicts: 'the model disagrees with your label',
};

function selectionText(state: AppState): string {
  const { selection } = state;
  if (!selection)
    return activeLane(state) === PHASE_LANE
      ? 'Shift and a number starts a phase here.'
      : '] goes to the next interval. I and O mark a range.';
  const [first, last] = [selection.start, selection.end - 1].map((frame) => frame.toLocaleString('en'));
  const frames = first === last ? `frame ${first}` : `frames ${first} to ${last}`;
  if (selection.lane === undefined) return `Range: ${frames}`;
  const origin = itemAt(decidedRuns(state, selection.lane), selection.start)?.origin;
  return `${origin ? ORIGINS[origin] : 'Proposed'}: ${frames}`;
}

function doubtText({ doubt, selection }: AppState): string | undefined {
  if (!doubt || selection?.start !== doubt.start) return undefined;
  return `Doubt: ${doubt.signs.map((sign) => SIGNS[sign]).join('; ') || 'slight'}. ${doubt.left.toLocaleString('en')} in the queue.`;
}

/** The chosen label's definition, and what is selected. */
export function Inspector(): ReactElement {
  const label = useApp((state) => {
    const id = state.selection?.lane === undefined ? valueFor(state, activeLane(state)) : state.selection.value;
    return labelsOf(state).find((each) => each.id === id);
  });
  const lane = useApp(activeLane);
  const selected = useApp(selectionText);
  const doubt = useApp(doubtText);
  const isRange = useApp(({ selection }) => selection !== undefined && selection.lane === undefined);
  return (
    <section className="inspector">
      <strong>{label ? <LabelName label={label} /> : nameOf(lane)}</strong>
      <p className="quiet small">
        {label
          ? label.definition || 'It has no definition yet. Press V to write one.'
          : lane === OUTSIDE_LANE
            ? 'The scope is outside the patient, so exports blur it. Shift+O starts and ends a span.'
            : 'A span marked unsure is kept out of training.'}
      </p>
      <p className="small selected">{selected}</p>
      {doubt && <p className="small doubt">{doubt}</p>}
      {isRange && label?.kind === 'tool' && <p className="quiet small">Enter: accept · C: in view · K: not</p>}
    </section>
  );
}
