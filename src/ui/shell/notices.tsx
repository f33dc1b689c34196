import { CircleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import { COMMANDS } from '../../state/commands';
import { report } from '../../state/notices';
import { editHere, saveNow } from '../../state/saving';
import { useApp } from '../../state/store';
import { CommandButton } from '../common/command-button';
import { JobNotice } from '../common/job-notice';
import { Problem } from '../common/problem';
import { TeachNotices } from '../teach/teach-notices';
import { OpeningPreview } from './opening-preview';

export function Notices(): ReactElement {
  const job = useApp((state) => state.job);
  const hint = useApp((state) => state.hint);
  const saving = useApp((state) => state.saving);
  const readOnly = useApp((state) => state.readOnly);
  // A dialog covers the page, so it shows the problem itself.
  const inDialog = useApp((state) => state.dialog !== undefined);
  return (
    <div className="notices">
      {saving.state === 'failed' && (
        <div className="notice problem" role="alert">
          <CircleAlert size={18} />
          <span>
            Your latest work is not saved. {saving.reason} It is still here: export it before you close this page.
          </span>
          <CommandButton command={COMMANDS.export} text="Export" />
          <button type="button" onClick={saveNow}>
            Try again
          </button>
        </div>
      )}
      {readOnly && (
        <div className="notice" role="status">
          <span>Another tab has this case for editing, so here it is read only.</span>
          <button type="button" onClick={() => editHere().catch(report)}>
            Edit here
          </button>
        </div>
      )}
      {!inDialog && <Problem />}
      {job && <JobNotice job={job} />}
      <TeachNotices />
      <OpeningPreview />
      {hint && (
        <div className="notice hint" role="status">
          {hint}
        </div>
      )}
    </div>
  );
}
