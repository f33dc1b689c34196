import { type ReactElement, useCallback, useState } from 'react';
import { COMMANDS } from '../../state/commands';
import { draftSummary, type SummaryDraft, saveSummary } from '../../state/review/summary';
import { type OpenCase, useApp } from '../../state/store';
import { BlobImage } from '../common/blob-image';
import { CommandButton } from '../common/command-button';
import { closeDialog, Modal } from '../common/modal';
import { Confirmation } from '../privacy/confirmation';
import { type Task, useTask } from '../privacy/use-task';
import { StartsWhole } from './starts-whole';

/** The very file that will be saved, for a person to confirm. */
export function SummaryDialog({ current }: { current: OpenCase }): ReactElement {
  const [withStills, setWithStills] = useState(true);
  const [confirmed, setConfirmed] = useState<SummaryDraft>();
  // A summary that was opened early is made again when the analysis ends.
  const finalPhases = useApp(({ sweeping, workflow }) => (sweeping ? undefined : workflow));
  const document = useApp((state) => state.history.document);
  const drafting = useCallback<Task<SummaryDraft>>(
    (progressOf) => draftSummary(current, withStills, progressOf('Looking for views outside the body')),
    [current, withStills, finalPhases, document],
  );
  const { result: draft, latest, step, fault } = useTask(drafting);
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
      {current.source.kind !== 'none' && (
        <div className="summary-options">
          <label className="check">
            <input type="checkbox" checked={withStills} onChange={({ target }) => setWithStills(target.checked)} />
            With stills
          </label>
          <CommandButton command={COMMANDS.masks} text="Mask text" />
          <span className="quiet small">
            Views outside the body are blurred, and the margins are black. The title and notes go as typed.
          </span>
        </div>
      )}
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
      {draft?.isStartInDoubt && <StartsWhole />}
      <Confirmation
        ready={draft !== undefined}
        confirmed={confirmed === draft}
        confirm={(isOn) => setConfirmed(isOn ? draft : undefined)}
        close={closeDialog}
        write={() => draft && saveSummary(current, draft)}
      />
    </Modal>
  );
}
