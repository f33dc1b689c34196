import type { ReactElement } from 'react';
import { roughDuration } from '../../case/wording';
import { STAGE_TITLES } from '../../laptool/training/settings';
import { PHASE_STAGE_TITLES } from '../../protoflow/training/settings';
import { modelFor } from '../../state/models';
import { useApp } from '../../state/store';
import { cancelTraining, discardTraining, resumeTraining, setPaused, startTraining } from '../../state/training';
import { pickFolder } from '../../state/training-data';
import { methodTitleOf, type Run, type TrainingJob, useTraining } from '../../state/training-store';
import { FindRecordings } from './find-recordings';

export function StartButton(): ReactElement {
  const { target, preview, phasePreview, phaseSettings, interrupted } = useTraining();
  const title = useApp((state) => (state.modelLoading ? undefined : modelFor(state, target)?.title));
  const ready = 'outline' in ((target === 'tools' ? preview : phasePreview) ?? {}) && !interrupted;
  const startsFrom = (target === 'tools' || phaseSettings.method === 'quick') && title;
  return (
    <section>
      <button type="button" className="primary begin" disabled={!ready || title === undefined} onClick={startTraining}>
        Start training{startsFrom && ` from ${startsFrom}`}
      </button>
    </section>
  );
}

export function Running({ run: { stage, done, total, secondsLeft, paused } }: { run: Run }): ReactElement {
  return (
    <section className="running" aria-label="Training">
      <div className="heading">
        <strong>{stage ? { ...STAGE_TITLES, ...PHASE_STAGE_TITLES }[stage] : 'Getting ready'}</strong>
        <div className="buttons">
          <button type="button" disabled={!stage} onClick={() => setPaused(!paused)}>
            {paused ? 'Go on' : 'Pause'}
          </button>
          <button type="button" onClick={cancelTraining}>
            Cancel
          </button>
        </div>
      </div>
      <progress value={done} max={total || 1} aria-label="Progress of the training" />
      <p className="quiet">
        {total > 1 && `${done.toLocaleString()} of ${total.toLocaleString()}. `}
        {paused ? 'Paused. ' : secondsLeft !== undefined && `About ${roughDuration(secondsLeft)} left in this stage. `}
        You can go on working, or close the page and resume later.
      </p>
    </section>
  );
}

export function Interrupted({ job }: { job: TrainingJob }): ReactElement {
  const sources = useTraining((state) => state.sources);
  const library = useApp((state) => state.library) ?? [];
  const away = job.target === 'tools' ? job.cases.filter(({ fingerprint }) => !sources.has(fingerprint)) : [];
  return (
    <section aria-label="Unfinished training">
      <div className="heading">
        <strong>{methodTitleOf(job)} training was left unfinished</strong>
        <div className="buttons">
          {away.some(({ key, fingerprint }) => key === fingerprint) && (
            <button type="button" onClick={pickFolder}>
              Find its folder…
            </button>
          )}
          <FindRecordings of={library.filter(({ id }) => away.some(({ key }) => key === id))} />
          <button type="button" onClick={discardTraining}>
            Discard
          </button>
          <button type="button" className="primary" onClick={resumeTraining}>
            Resume
          </button>
        </div>
      </div>
      <p className="quiet">
        It goes on from its last checkpoint, with the labels as they were:{' '}
        {job.cases.map(({ title }) => title).join(', ')}.
      </p>
    </section>
  );
}
