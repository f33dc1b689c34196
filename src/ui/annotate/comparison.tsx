import { type ReactElement, useMemo } from 'react';
import { agreements } from '../../case/comparison';
import { ABSENT } from '../../case/lanes';
import { COMMANDS } from '../../state/commands';
import { type Comparison, chosenDisagreement } from '../../state/comparing';
import { nameOf } from '../../state/editing';
import { activeSet, labelsOf } from '../../state/selectors';
import { useApp } from '../../state/store';
import { CommandButton } from '../common/command-button';
import { LabelName } from '../common/label-name';

const figure = (value: number): string => (Number.isNaN(value) ? '–' : value.toFixed(2));

export function ComparisonPanel({
  comparison: { left, right, rightName, open, settleIn },
}: {
  comparison: Comparison;
}): ReactElement {
  const labels = useApp(labelsOf);
  const own = useApp(activeSet);
  const chosen = useApp((state) => state.selection && chosenDisagreement(state));
  const rows = useMemo(() => agreements(labels, left, right).filter(({ frames }) => frames > 0), [labels, left, right]);
  const says = (value: string): string => (value === ABSENT ? `no ${nameOf(chosen?.lane ?? '')}` : nameOf(value));
  return (
    <section aria-label="Comparison" className="comparison">
      <div className="heading">
        <h2>
          {own.name} and {rightName}
        </h2>
        <button type="button" onClick={() => useApp.setState({ comparedWith: undefined })}>
          Stop
        </button>
      </div>
      <p className="small">
        Disagreements to settle: {open.length.toLocaleString('en')}.
        {settleIn !== own.id && ' Your choices go to the set Consensus.'}
      </p>
      <CommandButton command={COMMANDS.nextDisagreement} text="Next disagreement (G)" />
      {chosen && <CommandButton command={COMMANDS.takeLeft} text={`< ${own.name}: ${says(chosen.left)}`} />}
      {chosen && <CommandButton command={COMMANDS.takeRight} text={`> ${rightName}: ${says(chosen.right)}`} />}
      {rows.length === 0 ? (
        <p className="quiet small">No frame is decided on both sides yet.</p>
      ) : (
        <table title="Over the frames that both sides decided, leaving out unsure ones">
          <thead>
            <tr>
              <th>Label</th>
              <th>Kappa</th>
              <th>F1</th>
            </tr>
          </thead>
          <tbody>
            {rows.map(({ label, kappa, f1 }) => (
              <tr key={label.id}>
                <td>
                  <LabelName label={label} />
                </td>
                <td>{figure(kappa)}</td>
                <td>{figure(f1)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}
