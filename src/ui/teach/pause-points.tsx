import { Plus, Trash2, WandSparkles } from 'lucide-react';
import { type ReactElement, useMemo } from 'react';
import { removePause } from '../../lesson/edits';
import type { Clip, Pause } from '../../lesson/lesson';
import { canPractise } from '../../lesson/practice';
import { askedAt, suggestedPauses } from '../../lesson/questions';
import { ACTIONS } from '../../state/teach/actions';
import { suggestQuestions } from '../../state/teach/clips';
import { showInCase } from '../../state/teach/following';
import { editClip } from '../../state/teach/lessons';
import { editPause } from '../../state/teach/pointing';
import { scrub } from '../../state/teach/showing';
import { useStage } from '../../state/teach/store';
import { counted } from '../common/format';
import { ActionButton, Button } from './action-button';
import { timeIn } from './controls';
import { QuestionEditor } from './question-editor';
import { Tick } from './tick';

function summaryOf(clip: Clip, pause: Pause): string {
  const question = pause.question && (askedAt(clip, pause)?.prompt ?? 'A question that is not ready');
  const parts = [question, pause.reveal && 'Reveal', pause.marks.length > 0 && counted(pause.marks.length, 'drawing')];
  return parts.filter(Boolean).join(' · ') || 'Pause';
}

export function PausePoints({ clip }: { clip: Clip }): ReactElement {
  const frame = useStage((state) => (state.playing ? undefined : state.frame));
  // Typing a title does not look for questions again.
  const suggested = useMemo(() => suggestedPauses(clip).length, [clip.document, clip.pauses, clip.blurred]);
  return (
    <>
      <h2>Pause points</h2>
      <div className="line">
        <ActionButton
          action={ACTIONS.addPause}
          icon={Plus}
          text="Pause here"
          disabled={clip.pauses.some((pause) => pause.frame === frame)}
        />
        <Button title="Suggest questions" icon={WandSparkles} disabled={suggested === 0} run={suggestQuestions} />
      </div>
      <ol className="pause-points">
        {clip.pauses.map((pause) => (
          <li key={pause.frame} aria-current={pause.frame === frame}>
            <div className="line">
              <button type="button" className="summary" onClick={() => scrub(pause.frame)}>
                <span className="quiet">{timeIn(clip, pause.frame)}</span> {summaryOf(clip, pause)}
              </button>
              <Button
                title={`Remove the pause point at ${timeIn(clip, pause.frame)}`}
                icon={Trash2}
                iconOnly
                run={() => editClip((each) => removePause(each, pause.frame))}
              />
            </div>
            {pause.frame === frame && (
              <div className="pause-editor">
                <QuestionEditor clip={clip} pause={pause} />
                <Tick
                  text="Reveal the overlays one by one"
                  checked={pause.reveal}
                  change={(reveal) => editPause((each) => ({ ...each, reveal }))}
                />
              </div>
            )}
          </li>
        ))}
      </ol>
      {!canPractise(clip) && (
        <p className="quiet small">
          No label in this clip is decided, and questions are never made from the model's proposals.
          {clip.origin ? ' Review them in the case, or write your own.' : ' Write your own.'}
        </p>
      )}
      {clip.origin && (
        <div className="line">
          <Button title="Review its tools" run={() => showInCase(clip, 'tool')} />
          <Button title="Review its phases" run={() => showInCase(clip, 'phase')} />
        </div>
      )}
    </>
  );
}
