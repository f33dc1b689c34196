import { CircleAlert } from 'lucide-react';
import { type ReactElement, useEffect } from 'react';
import { watchCases } from '../../state/teach/following';
import { guardUnsaved, saveLessons } from '../../state/teach/lessons';
import { useTeach } from '../../state/teach/store';
import { JobNotice } from '../common/job-notice';

/** On every screen, since a clip is cut and saved while the work on a case goes on. */
export function TeachNotices(): ReactElement {
  const [task, ...waiting] = useTeach((state) => state.tasks);
  const saving = useTeach((state) => state.saving);
  useEffect(watchCases, []);
  useEffect(guardUnsaved, []);
  return (
    <>
      {saving.state === 'failed' && (
        <div className="notice problem" role="alert">
          <CircleAlert size={18} />
          <span>The lesson is not saved. {saving.reason} It is still here: export it before you close this page.</span>
          <button type="button" onClick={saveLessons}>
            Try again
          </button>
        </div>
      )}
      {task && <JobNotice job={task} waiting={waiting.length} />}
    </>
  );
}
