import { type ReactElement, useCallback, useState } from 'react';
import { COMMANDS } from '../../state/commands';
import { draftSummary, type SummaryDraft, saveSummary } from '../../state/review/summary';
import { type OpenCase, useApp } from '../../state/store';
import { BlobImage } from '../common/blob-image';
import { CommandButton } from '../common/command-button';
import { closeDialog, Modal } from '../common/modal';
import { type Task, useTask } from '../privacy/use-task';

/** The very file that will be saved, for a person to confirm. */
export function SummaryDialog({ current }: { current: OpenCase }): ReactElement {
  const [withStills, setWithStills] = useState(true);
  const [confirmed, setConfirmed] = useState<SummaryDraft>();
  // A summary that was opened early is made again when the analysis ends.
  const finalPhases = useApp(({ sweeping, workflow }) => (sweeping ? undefined : workflow));
  const drafting = useCallback<Task<SummaryDraft>>(
    (progressOf) => draftSummary(current, withStills, progressOf('Looking for views outside the body')),
    [current, withStills, finalPhases],
  );
  const { result: draft, latest, step, fault } = useTask(drafting);
  const needsLook = draft?.stills.length !== 0;
  return (
    <Modal title="Operative summary" wide>
      <div className="summary-preview">
        <iframe title="The summary" sandbox="allow-same-origin" srcDoc={latest?.html} />
        {latest?.stills.length !== 0 && (
          <div className="its-stills">
            {latest?.stills.map(({ frame, image }) => (
              <BlobImage key={frame} image={image} />
            ))}
          </div>
        )}
      </div>
      <div role="status" className="small">
        {fault && <p className="fault">{fault}</p>}
        {!draft && !fault && (
          <p className="quiet">
            {step?.text ?? 'Writing the summary'}… <progress value={step?.share ?? 0} aria-label="Preparing" />
          </p>
        )}
        {draft?.warnings.map((warning) => (
          <p key={warning} className="fault">
            {warning}
          </p>
        ))}
      </div>
      <div className="actions summary-actions">
        {current.source.kind !== 'none' && (
          <>
            <label className="check">
              <input type="checkbox" checked={withStills} onChange={({ target }) => setWithStills(target.checked)} />
              With stills
            </label>
            <CommandButton command={COMMANDS.masks} text="Mask text" />
          </>
        )}
        <span />
        {needsLook && (
          <label className="check">
            <input
              type="checkbox"
              disabled={!draft}
              checked={draft !== undefined && confirmed === draft}
              onChange={({ target }) => setConfirmed(target.checked ? draft : undefined)}
            />
            I have looked, and nothing here identifies the patient or the staff
          </label>
        )}
        <button
          type="button"
          className="primary"
          disabled={!draft || (needsLook && confirmed !== draft)}
          onClick={() => {
            closeDialog();
            if (draft) saveSummary(current, draft);
          }}
        >
          Save
        </button>
      </div>
    </Modal>
  );
}
