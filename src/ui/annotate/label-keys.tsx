import type { ReactElement, ReactNode } from 'react';
import { laneOf } from '../../case/document';
import { itemAt } from '../../case/intervals';
import { type Label, type LabelKind, ofKind } from '../../case/vocabulary';
import { percent } from '../../case/wording';
import { paintPhase, toggleTool } from '../../state/editing';
import { decidedRuns, isBlind, labelsOf, modelLabels } from '../../state/selectors';
import { useApp } from '../../state/store';
import { inTurn } from '../../state/turns';
import { Keys } from '../common/command-button';
import { setText, useFollower } from '../common/follower';
import { LabelName, tinted } from '../common/label-name';

function LabelKey({ label, index }: { label: Label; index: number }): ReactElement {
  const isTool = label.kind === 'tool';
  const runs = useApp((state) => decidedRuns(state, laneOf(label)));
  const started = useApp((state) => label.id in state.started);
  const output = useApp((state) =>
    isBlind(state) ? -1 : modelLabels(state.model?.tools ?? [], labelsOf(state)).indexOf(label),
  );
  const ref = useFollower<HTMLElement>((row, { view: { frame, reading } }) => {
    const isOn = String(started || itemAt(runs, frame)?.value === label.id);
    if (row.ariaPressed !== isOn) row.ariaPressed = isOn;
    const score = reading?.scores[output];
    if (started || reading || output < 0)
      setText(row.lastElementChild as Element, started ? 'labelling…' : score === undefined ? '' : percent(score));
  });
  return (
    <button
      type="button"
      className="label-key"
      ref={ref}
      style={tinted(label.colour)}
      title={label.definition}
      onClick={() => inTurn(() => (isTool ? toggleTool : paintPhase)(label), true)}
    >
      <Keys of={index < 9 ? [`${isTool ? '' : '⇧'}${index + 1}`] : []} />
      <LabelName label={label} />
      <span className="quiet small" />
    </button>
  );
}

export function LabelKeys({ kind, children }: { kind: LabelKind; children: ReactNode }): ReactElement {
  const labels = ofKind(useApp(labelsOf), kind);
  return (
    <section className="label-keys" aria-label={`${kind}s`}>
      <div className="label-heading">
        <h2>{kind}s</h2>
        {children}
      </div>
      {labels.map((label, index) => (
        <LabelKey key={label.id} label={label} index={index} />
      ))}
      {labels.length === 0 && <p className="quiet small">There are none. Press V to add some.</p>}
    </section>
  );
}
