import type { ReactElement } from 'react';
import {
  MAX_BATCH,
  MAX_STEPS,
  METHOD_TITLES,
  METHODS,
  type Method,
  NETWORKS,
  type NetworkName,
  type Settings,
} from '../../laptool/training/settings';
import { useApp } from '../../state/store';
import { useTraining } from '../../state/training-store';
import { MethodChoice, NumberField } from './parts';

const ABOUT: Record<Method, string> = {
  quick: 'Seconds. Only the heads learn. It can add a new tool.',
  full: 'The CNN learns too, for another camera or procedure.',
  paper: "LapTool-Net's own schedule: 100 epochs, with no anchor.",
};

const NUMBERS = [
  { name: 'steps', title: 'Steps', step: 1, min: 1, max: MAX_STEPS },
  { name: 'rate', title: 'Learning rate', step: 'any', min: 1e-9, max: undefined },
  { name: 'batch', title: 'Batch', step: 1, min: 1, max: MAX_BATCH },
] as const;

function set(change: Partial<Settings>): void {
  useTraining.setState(({ settings }) => ({ settings: { ...settings, ...change }, outcome: undefined, losses: {} }));
}

export function MethodPicker(): ReactElement {
  const { settings, preview } = useTraining();
  const hasGpu = useApp(({ compute }) => compute?.backend === 'webgpu' && !compute.software);
  const schedule = preview && 'outline' in preview ? preview.outline.schedule : undefined;
  return (
    <section aria-label="Method">
      <div className="heading">
        <h2>Method</h2>
      </div>
      {METHODS.map((method) => (
        <MethodChoice
          key={method}
          title={METHOD_TITLES[method]}
          about={ABOUT[method]}
          checked={settings.method === method}
          choose={() => set({ method })}
        />
      ))}
      {settings.method !== 'quick' && !hasGpu && (
        <p className="warning small">
          With no graphics card, this takes{' '}
          {settings.method === 'full' ? 'a quarter of an hour to several hours' : 'days'}.
        </p>
      )}
      <details>
        <summary>Settings</summary>
        <label>
          Network
          <select value={settings.network} onChange={({ target }) => set({ network: target.value as NetworkName })}>
            {NETWORKS.map((network) => (
              <option key={network} value={network}>
                {network.toUpperCase()}
              </option>
            ))}
          </select>
        </label>
        {NUMBERS.map(({ name, ...field }) => (
          <NumberField
            key={name}
            {...field}
            value={settings[name]}
            placeholder={`${schedule?.[name] ?? ''}`}
            change={(value) => set({ [name]: value })}
          />
        ))}
        <label>
          Forget the tools that it knows
          <input type="checkbox" checked={settings.fresh} onChange={({ target }) => set({ fresh: target.checked })} />
        </label>
      </details>
    </section>
  );
}
