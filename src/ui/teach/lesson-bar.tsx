import { Download, FolderOpen, Plus, Presentation, Trash2, Undo2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { LESSON_ENDING } from '../../lesson/file';
import { LIMITS, titleOfLesson } from '../../lesson/lesson';
import { pickFiles } from '../../state/files';
import { report } from '../../state/notices';
import { ACTIONS } from '../../state/teach/actions';
import { showExport } from '../../state/teach/exchange';
import { chooseLesson, editLesson, newLesson, removeLesson } from '../../state/teach/lessons';
import { useTeach } from '../../state/teach/store';
import type { StoredLesson } from '../../storage/lessons';
import { ActionButton, Button } from './action-button';

const SAVING = { saved: 'Saved', saving: 'Saving…', failed: 'Not saved' };

export const pickLesson = (): void => pickFiles(LESSON_ENDING);

export function LessonBar({ id, lesson }: StoredLesson): ReactElement {
  const lessons = useTeach((state) => state.lessons) ?? [];
  const saving = useTeach((state) => state.saving.state);
  const canUndo = useTeach((state) => state.past.length > 0);
  const narrating = useTeach((state) => state.narrating !== undefined);
  const isReady = useTeach((state) => state.tasks.length === 0) && lesson.clips.length > 0;
  return (
    <div className="lesson-bar" inert={narrating}>
      <input
        type="text"
        aria-label="Title of the lesson"
        placeholder="Title of the lesson"
        maxLength={LIMITS.title}
        value={lesson.title}
        onFocus={({ target }) => /^Lesson \d+$/.test(target.value) && target.select()}
        onChange={({ target: { value } }) => editLesson((each) => ({ ...each, title: value }), 'title')}
      />
      {lessons.length > 1 && (
        <select aria-label="Go to another lesson" value="" onChange={({ target }) => chooseLesson(target.value)}>
          <option value="" hidden>
            Other lessons
          </option>
          {lessons.map((each) => (
            <option key={each.id} value={each.id} disabled={each.id === id}>
              {titleOfLesson(each.lesson)}
            </option>
          ))}
        </select>
      )}
      <Button title="New lesson" icon={Plus} iconOnly run={newLesson} />
      <Button title="Open a lesson file" icon={FolderOpen} iconOnly run={pickLesson} />
      <Button title="Delete the lesson" icon={Trash2} iconOnly run={() => removeLesson().catch(report)} />
      <span className="lesson-saved quiet">{SAVING[saving]}</span>
      <ActionButton action={ACTIONS.undo} icon={Undo2} disabled={!canUndo} />
      <Button title="Export…" icon={Download} disabled={!isReady} run={showExport} />
      <ActionButton action={ACTIONS.present} icon={Presentation} text="Present" primary disabled={!isReady} />
    </div>
  );
}
