import type { ReactElement } from 'react';
import { isBlind } from '../../state/selectors';
import { type OpenCase, useApp } from '../../state/store';
import { AnnotatePanel } from '../annotate/panel';
import { Toolbar } from '../annotate/toolbar';
import { OverviewPanel } from '../overview/overview-panel';
import { PhasePanel } from '../phases/phase-panel';
import { PrivacySection } from '../privacy/privacy-section';
import { Timeline } from '../timeline/timeline';
import { HeatControls } from './heat-controls';
import { JoinedSound } from './joined-sound';
import { ModelPicker } from './model-picker';
import { Sound } from './sound';
import { Stage } from './stage';
import { ToolBars } from './tool-bars';
import { Transport } from './transport';
import { Unfamiliar } from './unfamiliar';
import './review.css';

export function Review({ current }: { current: OpenCase }): ReactElement {
  const { source, soundStart } = current;
  const annotating = useApp((state) => state.screen === 'annotate');
  const blind = useApp(isBlind);
  const phasesShown = useApp((state) => state.phasesShown);
  return (
    <main className="review">
      {annotating ? phasesShown && <PhasePanel /> : <OverviewPanel current={current} />}
      <Stage current={current} />
      <aside className="panel" aria-label="Tools">
        <Unfamiliar />
        {annotating ? (
          <AnnotatePanel />
        ) : (
          <>
            {source.kind === 'none' ? (
              <section className="quiet">
                This case has no recording, so the model of tools has nothing to look at.
              </section>
            ) : blind ? (
              <section className="quiet">
                Blind mode hides the model. To leave it, press B on the Annotate screen.
              </section>
            ) : (
              <>
                <ToolBars />
                <HeatControls />
              </>
            )}
            {source.kind !== 'none' && <ModelPicker />}
          </>
        )}
        {source.kind !== 'none' && <PrivacySection />}
      </aside>
      <Transport current={current} />
      {annotating && <Toolbar />}
      <Timeline current={current} />
      {soundStart !== undefined && source.kind === 'videos' && source.files[0] && (
        <Sound file={source.files[0]} start={soundStart} />
      )}
      {current.partSoundStarts && <JoinedSound current={current} />}
    </main>
  );
}
