import type { ReactElement } from 'react';
import { titleOf } from '../../case/vocabulary';
import { clockTime } from '../../case/wording';
import type { PhaseOutline } from '../../protoflow/training/split';
import { type PhaseOutcome, useTraining } from '../../state/training-store';
import { Change, Remarks, ResultsHeading, SplitNotice, WayToLabels } from './parts';

const MODES = { offline: 'As chapters', online: 'Each second by itself' } as const;

function Material({ outline: { by, phases, inputs, remarks } }: { outline: PhaseOutline }): ReactElement {
  const reads = [
    `${inputs.tools.length} tools`,
    inputs.anatomy.length > 0 && `${inputs.anatomy.length} kinds of anatomy`,
    inputs.verbs.length > 0 && `${inputs.verbs.length} verbs`,
    inputs.positions && 'boxes',
  ].filter((part) => typeof part === 'string');
  return (
    <>
      <p>
        The model reads {new Intl.ListFormat('en-GB').format(reads)}. It learns from decided phases, over drawn graphs
        or else the tools.
      </p>
      <SplitNotice by={by} />
      <Remarks of={remarks} />
      <table className="figures">
        <thead>
          <tr>
            <th>Phase</th>
            <th>To learn from</th>
            <th>Held out</th>
          </tr>
        </thead>
        <tbody>
          {phases.map((phase) => (
            <tr key={phase.id}>
              <th>{titleOf(phase)}</th>
              <td>{clockTime(phase.training)}</td>
              <td>{clockTime(phase.validation)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

export function PhasePreview(): ReactElement {
  const { phasePreview: preview, previewing } = useTraining();
  if (!preview || 'unfit' in preview)
    return (
      <section className="empty" aria-label="Training data">
        <h1>Teach the model your own phases</h1>
        <p className={preview ? 'warning' : 'quiet'}>
          {preview?.unfit ?? 'Tick one case or more with decided phases, or choose a folder of label files.'}
        </p>
        <WayToLabels />
      </section>
    );
  return (
    <section aria-label="Training data" aria-busy={previewing}>
      <div className="heading">
        <h2>Training data</h2>
      </div>
      <Material outline={preview.outline} />
    </section>
  );
}

export function PhaseResults({ outcome }: { outcome: PhaseOutcome }): ReactElement {
  const { old, new: now, by, remarks, phases } = outcome;
  return (
    <section aria-label="Results">
      <ResultsHeading outcome={outcome} />
      <SplitNotice by={by} />
      <Remarks of={remarks} />
      <table className="figures">
        <thead>
          <tr>
            <th>Old → new, in %</th>
            <th>Seconds</th>
            <th>Accuracy</th>
            <th>Macro-F1</th>
          </tr>
        </thead>
        <tbody>
          {(['offline', 'online'] as const).map((mode) => (
            <tr key={mode}>
              <th>{MODES[mode]}</th>
              <td>{now[mode].seconds.toLocaleString()}</td>
              <Change from={old[mode].accuracy} to={now[mode].accuracy} />
              <Change from={old[mode].macroF1} to={now[mode].macroF1} />
            </tr>
          ))}
        </tbody>
      </table>
      <p className="quiet small">
        The same held-out seconds chose when to stop, which flatters the new model. Phases that were accepted from the
        old one flatter that.
      </p>
      <table className="figures">
        <thead>
          <tr>
            <th>Phase, as chapters</th>
            <th>Seconds</th>
            <th>Precision</th>
            <th>Recall</th>
          </tr>
        </thead>
        <tbody>
          {phases.map((phase, place) => {
            const [before, after] = [old.offline.phases[place], now.offline.phases[place]];
            return (
              <tr key={phase.id}>
                <th>{titleOf(phase)}</th>
                <td>{after?.count.toLocaleString()}</td>
                <Change from={before?.precision} to={after?.precision ?? Number.NaN} />
                <Change from={before?.recall} to={after?.recall ?? Number.NaN} />
              </tr>
            );
          })}
        </tbody>
      </table>
    </section>
  );
}
