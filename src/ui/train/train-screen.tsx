import { type ReactElement, useEffect } from 'react';
import { watchLibrary } from '../../state/library';
import { watchPreview } from '../../state/training-data';
import { useTraining } from '../../state/training-store';
import { CasePicker } from './case-picker';
import { Losses } from './losses';
import { MethodPicker } from './method-picker';
import { ModelList } from './model-list';
import { Preview } from './preview';
import { Interrupted, Running, StartButton } from './progress';
import { Results } from './results';
import './train.css';

export function TrainScreen(): ReactElement {
  useEffect(watchLibrary, []);
  useEffect(watchPreview, []);
  const { run, interrupted, outcome } = useTraining();
  return (
    <main className="train">
      <aside className="setup">
        <fieldset disabled={run !== undefined}>
          <CasePicker />
          <MethodPicker />
          <StartButton />
        </fieldset>
        <ModelList />
      </aside>
      <div className="sheets">
        {interrupted && <Interrupted job={interrupted} />}
        {run && <Running run={run} />}
        {outcome && <Results outcome={outcome} />}
        <Losses />
        {!outcome && <Preview />}
      </div>
    </main>
  );
}
