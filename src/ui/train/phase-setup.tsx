import type { ReactElement } from 'react';
import { MAX_STEPS } from '../../laptool/training/settings';
import { MAX_WINDOW } from '../../protoflow/inputs';
import {
  DEFAULT_PHASE_SETTINGS,
  MAX_SIZE,
  PHASE_METHOD_TITLES,
  PHASE_METHODS,
  type PhaseMethod,
  type PhaseSettings,
} from '../../protoflow/training/settings';
import { useTraining } from '../../state/training-store';
import { MethodChoice, NumberField } from './parts';

const ABOUT: Record<PhaseMethod, string> = {
  quick: 'Seconds. The prototypes in use move towards your cases. One case will do.',
  full: 'Under a minute. A new network, for any procedure, from one case up.',
  paper: "ProtoFlow's own sizes and 100 epochs. It takes days with no graphics card.",
};

function set(change: Partial<PhaseSettings>): void {
  useTraining.setState(({ phaseSettings }) => ({
    phaseSettings: { ...phaseSettings, ...change },
    outcome: undefined,
    losses: {},
  }));
}

export function PhaseMethodPicker(): ReactElement {
  const settings = useTraining((state) => state.phaseSettings);
  const tick = (name: 'memory' | 'adjacency', title: string): ReactElement => (
    <label>
      {title}
      <input type="checkbox" checked={settings[name]} onChange={({ target }) => set({ [name]: target.checked })} />
    </label>
  );
  return (
    <section aria-label="Method">
      <div className="heading">
        <h2>Method</h2>
      </div>
      {PHASE_METHODS.map((method) => (
        <MethodChoice
          key={method}
          title={PHASE_METHOD_TITLES[method]}
          about={ABOUT[method]}
          checked={settings.method === method}
          choose={() => set({ method })}
        />
      ))}
      <details>
        <summary>Settings</summary>
        <NumberField
          title="Steps in each stage"
          min={1}
          max={MAX_STEPS}
          value={settings.steps}
          change={(steps) => set({ steps })}
        />
        <fieldset disabled={settings.method === 'quick'}>
          <NumberField
            title="Window, in frames 3 s apart"
            min={1}
            max={MAX_WINDOW}
            value={settings.window}
            change={(window = DEFAULT_PHASE_SETTINGS.window) => set({ window })}
          />
          <NumberField
            title="Hidden size"
            min={2}
            max={MAX_SIZE}
            value={settings.size}
            change={(size) => set({ size })}
          />
          {tick('memory', 'Remember the operation so far')}
          {tick('adjacency', 'Reconstruct the edges too')}
        </fieldset>
      </details>
    </section>
  );
}
