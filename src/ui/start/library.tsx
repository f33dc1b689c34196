import { Download, Pencil, Trash2 } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { COMMANDS } from '../../state/commands';
import { pickFiles } from '../../state/files';
import { exportStoredCase, removeCase, renameCase, reopen, watchLibrary } from '../../state/library';
import { type CaseSummary, useApp } from '../../state/store';
import { BlobImage } from '../common/blob-image';
import { CommandButton } from '../common/command-button';
import { clockTime } from '../common/format';
import { Modal } from '../common/modal';
import { RowActions } from '../common/row-actions';

const ACTIONS = [
  { title: 'Rename', icon: Pencil, run: renameCase },
  { title: 'Export the case file', icon: Download, run: exportStoredCase },
  { title: 'Delete', icon: Trash2, run: removeCase },
];

function CaseRow({ summary }: { summary: CaseSummary }): ReactElement {
  const { title, thumbnail, recording, reviewed, openedAt } = summary;
  return (
    <li>
      <button type="button" className="case" onClick={() => reopen(summary)}>
        <span className="thumbnail">{thumbnail && <BlobImage image={thumbnail} />}</span>
        <span className="words">
          <strong>{title}</strong>
          <span className="quiet small">
            {clockTime(recording.duration)} · opened {new Date(openedAt).toLocaleDateString()}
          </span>
        </span>
        <span className="words quiet small">
          {Math.floor(100 * reviewed)}% reviewed
          <progress value={reviewed} />
        </span>
      </button>
      <RowActions actions={ACTIONS} of={summary} />
    </li>
  );
}

export function Library(): ReactElement {
  useEffect(watchLibrary, []);
  const cases = useApp((state) => state.library) ?? [];
  const [search, setSearch] = useState('');
  const words = search.toLowerCase().split(/\s+/);
  const found = cases.filter((summary) =>
    words.every((word) => `${summary.title} ${summary.words}`.toLowerCase().includes(word)),
  );
  return (
    <section className="library" aria-label="Library">
      <div className="heading">
        <h2>Your cases</h2>
        {cases.length > 0 && (
          <>
            <input
              type="search"
              aria-label="Search"
              placeholder="Search names and notes"
              value={search}
              onChange={({ target }) => setSearch(target.value)}
            />
            <CommandButton command={COMMANDS.backUp} text="Back up" />
          </>
        )}
        <CommandButton command={COMMANDS.restore} text="Restore" />
      </div>
      <ul>
        {found.map((summary) => (
          <CaseRow key={summary.id} summary={summary} />
        ))}
      </ul>
      {found.length === 0 && (
        <p className="quiet">
          {cases.length > 0
            ? 'No case has those words.'
            : 'Each recording that you open is listed here, with its labels. The video itself is not copied.'}
        </p>
      )}
    </section>
  );
}

export function FindVideoDialog({ summary }: { summary: CaseSummary }): ReactElement {
  return (
    <Modal title="Choose the recording again">
      <p>
        The labels of <strong>{summary.title}</strong> ({clockTime(summary.recording.duration)}) are here, but Trocar
        keeps no copy of the video. It will know the right file by its contents, whatever it is called now.
      </p>
      <div className="actions">
        {(summary.handle || summary.recording.kind === 'sample') && (
          <button type="button" onClick={() => reopen(summary)}>
            Open it from where it was
          </button>
        )}
        <button type="button" className="primary" data-first onClick={() => pickFiles('', summary)}>
          Choose the file
        </button>
      </div>
    </Modal>
  );
}
