import type { ReactElement } from 'react';
import type { OpenCase } from '../../state/store';
import { Timeline } from '../timeline/timeline';
import { HeatControls } from './heat-controls';
import { ModelPicker } from './model-picker';
import { Sound } from './sound';
import { Stage } from './stage';
import { ToolBars } from './tool-bars';
import { Transport } from './transport';
import './review.css';

export function Review({ current }: { current: OpenCase }): ReactElement {
  const { source, soundStart } = current;
  return (
    <main className="review">
      <Stage current={current} />
      <aside className="panel">
        <ToolBars />
        <HeatControls />
        <ModelPicker />
      </aside>
      <Transport current={current} />
      <Timeline current={current} />
      {soundStart !== undefined && source.kind === 'videos' && source.files[0] && (
        <Sound file={source.files[0]} start={soundStart} />
      )}
    </main>
  );
}
