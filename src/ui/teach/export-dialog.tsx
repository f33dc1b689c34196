import { type ReactElement, useCallback, useState } from 'react';
import { itemAt } from '../../case/intervals';
import { bytesOf, type Lesson, titleOfClip } from '../../lesson/lesson';
import { exportLesson, type LessonFormat, stripsOf } from '../../state/teach/exchange';
import { BlobImage } from '../common/blob-image';
import { Modal } from '../common/modal';
import { Confirmation } from '../privacy/confirmation';
import { type Task, useTask } from '../privacy/use-task';
import { timeIn } from './controls';
import { closeTeachDialog } from './keys';
import '../privacy/privacy.css';

/** What is about to leave, for a person to confirm. */
export function ExportDialog({ lesson }: { lesson: Lesson }): ReactElement {
  const [format, setFormat] = useState<LessonFormat>('lesson');
  const [confirmed, setConfirmed] = useState<Lesson>();
  const making = useCallback<Task<Blob[][]>>((progressOf) => stripsOf(lesson, progressOf('')), [lesson]);
  const { result: strips, step, fault } = useTask(making);
  const formats = {
    lesson: [
      `Lesson file, ${Math.ceil(bytesOf(lesson) / 1e6)} MB`,
      'Opens in any Trocar, with the questions, practice and your notes.',
    ],
    film: ['MP4 with WebVTT chapters', 'Two files for any player, with overlays, drawings and narration.'],
  };
  const warnings = [
    lesson.clips.some(({ rimless }) => rimless) &&
      "The scope's circle does not show in every clip, so there only the borders and corners are black.",
    lesson.clips.some(({ narration }) => narration) && 'Nothing checks the narration for names.',
  ];
  return (
    <Modal title="Export the lesson" wide onClose={closeTeachDialog}>
      <fieldset className="lesson-formats" aria-label="Format">
        {(['lesson', 'film'] as const).map((name) => (
          <label key={name}>
            <input type="radio" name="format" checked={format === name} onChange={() => setFormat(name)} />
            <strong>{formats[name][0]}</strong>
            <span className="quiet small">{formats[name][1]}</span>
          </label>
        ))}
      </fieldset>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it must scroll by keys */}
      <section className="lesson-strips" aria-label="About to leave" aria-busy={!strips && !fault} tabIndex={0}>
        {fault && <p className="fault">{fault}</p>}
        {!strips && !fault && (
          <p className="line" role="status">
            Making the strip… <progress value={step?.share ?? 0} aria-label="Preparing" />
          </p>
        )}
        {strips &&
          lesson.clips.map((clip, index) => (
            <div key={clip.id}>
              <h3>{titleOfClip(clip, index)}</h3>
              <div className="strip">
                {clip.strip.map((frame, place) => (
                  <div key={frame}>
                    <BlobImage image={strips[index]?.[place] ?? clip.poster} />
                    <span>
                      {timeIn(clip, frame)}
                      {itemAt(clip.blurred, frame) && ' · blurred'}
                    </span>
                  </div>
                ))}
              </div>
            </div>
          ))}
      </section>
      <p className="quiet small">
        No case's title, file name or sound goes with it. To hide more, add a mask (Shift+T) or an Out of body span in
        the clip's case: the lesson follows.
      </p>
      <p className="fault small">{warnings.filter(Boolean).join(' ')}</p>
      <Confirmation
        ready={strips !== undefined}
        confirmed={confirmed === lesson}
        confirm={(isOn) => setConfirmed(isOn ? lesson : undefined)}
        close={closeTeachDialog}
        write={() => exportLesson(lesson, format)}
      />
    </Modal>
  );
}
