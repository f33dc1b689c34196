import type { ReactElement } from 'react';
import { roughDuration } from '../../case/wording';
import type { Job } from '../../state/store';

/** `waiting` is how many more will follow it. */
export function JobNotice({ job, waiting = 0 }: { job: Job; waiting?: number }): ReactElement {
  return (
    <div className="notice" role="status">
      <span>
        {job.text}…{job.secondsLeft !== undefined && ` ${roughDuration(job.secondsLeft)} left`}
        {waiting > 0 && `, then ${waiting} more`}
      </span>
      <progress value={job.share} aria-label={job.text} />
      <button type="button" onClick={job.cancel}>
        Cancel
      </button>
    </div>
  );
}
