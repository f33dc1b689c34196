import { type ReactElement, useEffect } from 'react';
import { chooseTarget } from '../../state/commands';
import { watchLibrary } from '../../state/library';
import { watchPreview } from '../../state/training-data';
import { useTraining } from '../../state/training-store';
import { CasePicker } from './case-picker';
import { Losses } from './losses';
import { MethodPicker } from './method-picker';
import { ModelList } from './model-list';
import { PhaseMethodPicker } from './phase-setup';
import { PhasePreview, PhaseResults } from './phase-sheets';
import { Preview } from './preview';
import { Interrupted, Running, StartButton } from './progress';
import { Results } from './results';
import './train.css';

const TARGETS = { tools: ['Tools', 'LapTool-Net'], phases: ['Phases', 'ProtoFlow'] };

export function TrainScreen(): ReactElement {
  useEffect(watchLibrary, []);
  useEffect(watchPreview, []);
  const { target, run, interrupted, outcome } = useTraining();
  return (
    <main className="train">
      <aside className="setup">
        <fieldset disabled={run !== undefined}>
          <section aria-label="What to train" className="targets">
            {(['tools', 'phases'] as const).map((each) => (
              <button type="button" key={each} aria-pressed={each === target} onClick={() => chooseTarget(each)}>
                {TARGETS[each][0]} <span className="small">({TARGETS[each][1]})</span>
              </button>
            ))}
          </section>
          <CasePicker />
          {target === 'tools' ? <MethodPicker /> : <PhaseMethodPicker />}
          <StartButton />
        </fieldset>
        <ModelList />
      </aside>
      <div className="sheets">
        {interrupted && <Interrupted job={interrupted} />}
        {run && <Running run={run} />}
        {outcome && (outcome.target === 'tools' ? <Results outcome={outcome} /> : <PhaseResults outcome={outcome} />)}
        <Losses />
        {!outcome && (target === 'tools' ? <Preview /> : <PhasePreview />)}
      </div>
    </main>
  );
}
