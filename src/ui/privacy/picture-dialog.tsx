import { type ReactElement, useCallback, useMemo, useState } from 'react';
import { at, countWhile } from '../../case/arrays';
import { timeOf } from '../../case/frame-table';
import { itemAt } from '../../case/intervals';
import { OUTSIDE_LANE } from '../../case/lanes';
import { clockTime, roughDuration } from '../../case/wording';
import { ALL_SAFEGUARDS } from '../../privacy/concealment';
import { selectAt } from '../../state/editing';
import {
  type Draft,
  draftOf,
  firstSpan,
  type PictureChoices,
  previewOf,
  writeConfirmed,
} from '../../state/picture-exports';
import { seekToFrame } from '../../state/playback';
import { showScreen } from '../../state/screens';
import { type OpenCase, type PictureTarget, useApp } from '../../state/store';
import { BlobImage } from '../common/blob-image';
import { closeDialog, Modal } from '../common/modal';
import { Confirmation } from './confirmation';
import { MaskablePicture, MaskList } from './masks';
import { PictureOptions } from './picture-options';
import { type Task, useTask } from './use-task';
import './privacy.css';

const TITLES = { clip: 'Export a clip', still: 'Export a still', images: 'Export labelled frames' };

function correctOnTimeline(frame: number): void {
  closeDialog();
  showScreen('annotate');
  selectAt(OUTSIDE_LANE, frame);
  seekToFrame(frame);
}

function summaryOf({ frames, strip, blurred }: Draft): string {
  const count = (number: number): string => number.toLocaleString('en');
  if (frames.length === 1) return `This frame is ${blurred ? 'blurred, as a view outside the body' : 'not blurred'}.`;
  const sample =
    strip.length < frames.length
      ? `These ${strip.length} are the likeliest to be outside the body, one from each stretch. The slider reaches the rest.`
      : '';
  return `${count(frames.length)} frames, of which ${blurred ? count(blurred) : 'none'} ${blurred === 1 ? 'is' : 'are'} blurred. ${sample}`;
}

interface Props {
  current: OpenCase;
  target: PictureTarget;
  includeProposals: boolean;
}

/** What is about to leave, for a person to confirm. Any change makes a new draft, which must be confirmed anew. */
export function PictureDialog({ current, target, includeProposals }: Props): ReactElement {
  const document = useApp((state) => state.history.document);
  const [choices, setChoices] = useState<PictureChoices>(() => ({
    target,
    includeProposals,
    span: firstSpan(useApp.getState(), target),
    ...ALL_SAFEGUARDS,
    names: false,
    heat: false,
    sound: false,
  }));
  const [wanted, setWanted] = useState(choices.span.start);
  const [confirmed, setConfirmed] = useState<Draft>();
  // A draft reads the document from the store, and a new mask changes it.
  const drafting = useCallback<Task<Draft>>(
    (progressOf) => draftOf(current, choices, progressOf),
    [current, choices, document],
  );
  const { result: draft, latest, step, fault } = useTask(drafting);

  const frames = latest?.frames ?? [choices.span.start];
  const place = Math.min(
    frames.length - 1,
    countWhile(frames, (frame) => frame < wanted),
  );
  const shown = at(frames, place);
  const previewing = useMemo<Task<Blob> | undefined>(
    () => draft && ((progressOf) => previewOf(shown, draft.look, progressOf('').signal)),
    [draft, shown],
  );
  const preview = useTask(previewing);
  const timeText = (frame: number): string => clockTime(timeOf(current.table, frame), 1);
  // A still has no strip but its own picture.
  const isShown = draft !== undefined && (target !== 'still' || preview.result !== undefined);

  return (
    <Modal title={TITLES[target]} wide>
      <div className="leaving">
        <div>
          <MaskablePicture current={current} image={preview.latest} />
          <div className="scrubber">
            {frames.length > 1 && (
              <input
                type="range"
                aria-label="Frame shown"
                max={frames.length - 1}
                value={place}
                onChange={({ target }) => setWanted(at(frames, Number(target.value)))}
              />
            )}
            <span className="quiet">{timeText(shown)}</span>
            <button type="button" onClick={() => correctOnTimeline(shown)}>
              Correct the blur on the timeline
            </button>
          </div>
        </div>
        <div className="options">
          <PictureOptions {...{ current, choices, shown }} change={(change) => setChoices({ ...choices, ...change })} />
          <MaskList />
        </div>
      </div>

      <section className="about-to-leave" aria-label="About to leave" aria-busy={!draft && !fault}>
        <p className="status" role="status">
          {fault || preview.fault ? (
            <span className="fault">{fault ?? preview.fault}</span>
          ) : draft ? (
            summaryOf(draft)
          ) : (
            <>
              {step?.text ?? 'Making the strip'}…
              {step?.secondsLeft !== undefined && ` ${roughDuration(step.secondsLeft)} left`}
              <progress value={step?.share ?? 0} aria-label="Preparing" />
            </>
          )}
        </p>
        {target !== 'still' && (
          <div className="strip">
            {latest?.strip.map(({ frame, image }) => (
              <button type="button" key={frame} aria-pressed={frame === shown} onClick={() => setWanted(frame)}>
                <BlobImage image={image} />
                <span>
                  {timeText(frame)}
                  {itemAt(latest.look.concealment.blurred, frame) && ' · blurred'}
                </span>
              </button>
            ))}
          </div>
        )}
        {draft?.warnings.map((warning) => (
          <p key={warning} className="fault small">
            {warning}
          </p>
        ))}
      </section>

      <Confirmation
        ready={isShown}
        confirmed={confirmed === draft}
        confirm={(isOn) => setConfirmed(isOn ? draft : undefined)}
        close={closeDialog}
        write={() => confirmed && writeConfirmed(current, confirmed)}
      />
    </Modal>
  );
}
