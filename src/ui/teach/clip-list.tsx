import { ArrowDown, ArrowUp, Plus, Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { moveClip, removeClip } from '../../lesson/edits';
import { type Clip, framesOf, type Lesson, titleOfClip } from '../../lesson/lesson';
import { hint } from '../../state/notices';
import { hasPictures } from '../../state/selectors';
import { useApp } from '../../state/store';
import { addToLesson, spanText, spanToAdd } from '../../state/teach/adding';
import { editLesson } from '../../state/teach/lessons';
import { useTeach } from '../../state/teach/store';
import { BlobImage } from '../common/blob-image';
import { counted } from '../common/format';
import { Button } from './action-button';
import { timeIn } from './controls';

function factsOf(clip: Clip): string {
  const questions = clip.pauses.filter(({ question }) => question).length;
  return [
    timeIn(clip, framesOf(clip), 0),
    questions > 0 && counted(questions, 'question'),
    clip.narration && 'narrated',
  ]
    .filter(Boolean)
    .join(' · ');
}

function remove({ id }: Clip): void {
  editLesson((lesson) => removeClip(lesson, id));
  hint('The clip is removed. Undo brings it back.');
}

export function AddFromCase({ primary }: { primary?: boolean }): ReactElement | undefined {
  const span = useApp(
    (state) => state.current && hasPictures(state) && spanText(state.current, spanToAdd(state, state.current)),
  );
  return span ? (
    <Button title={`Add ${span} of the open case`} icon={Plus} run={addToLesson} primary={primary} />
  ) : undefined;
}

export function ClipList({ lesson, chosen }: { lesson: Lesson; chosen: Clip }): ReactElement {
  const move = (by: number) => (): void => editLesson((each) => moveClip(each, chosen.id, by));
  return (
    <section className="clip-list" aria-label="Clips">
      <div className="heading">
        <h2>Clips</h2>
        <Button
          title="Move the clip earlier"
          icon={ArrowUp}
          iconOnly
          disabled={lesson.clips[0] === chosen}
          run={move(-1)}
        />
        <Button
          title="Move the clip later"
          icon={ArrowDown}
          iconOnly
          disabled={lesson.clips.at(-1) === chosen}
          run={move(1)}
        />
        <Button title="Remove the clip" icon={Trash2} iconOnly run={() => remove(chosen)} />
      </div>
      <ol>
        {lesson.clips.map((clip, index) => (
          <li key={clip.id}>
            <button type="button" aria-pressed={clip === chosen} onClick={() => useTeach.setState({ clipId: clip.id })}>
              <BlobImage image={clip.poster} />
              <strong>{titleOfClip(clip, index)}</strong>
              <span className="quiet small">{factsOf(clip)}</span>
            </button>
          </li>
        ))}
      </ol>
      <p className="quiet small">
        To add a clip, press <kbd>Shift+A</kbd> in any case.
      </p>
    </section>
  );
}
