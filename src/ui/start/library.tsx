import { Download, FileVideo, Pencil, Trash2 } from 'lucide-react';
import { type ReactElement, useCallback, useEffect, useState } from 'react';
import { clockTime } from '../../case/wording';
import { MAX_QUERY_LENGTH } from '../../review/query';
import { COMMANDS } from '../../state/commands';
import { pickFiles, pickRecordingFolder } from '../../state/files';
import { exportStoredCase, removeCase, renameCase, reopen, saveRecording, watchLibrary } from '../../state/library';
import { searchLibrary } from '../../state/review/archive';
import { type CaseSummary, useApp } from '../../state/store';
import { BlobImage } from '../common/blob-image';
import { CommandButton } from '../common/command-button';
import { counted, dateAndTime, someOf } from '../common/format';
import { Modal } from '../common/modal';
import { RowActions } from '../common/row-actions';
import { ArchiveStatus, useFromArchive } from '../overview/use-archive';
import { type Found, SearchHits } from './search-hits';

const PAGE = 30;
const SAVE = { title: 'Save the recording', icon: FileVideo, run: saveRecording };
const ACTIONS = [
  { title: 'Rename', icon: Pencil, run: renameCase },
  { title: 'Export the case file', icon: Download, run: exportStoredCase },
  { title: 'Delete', icon: Trash2, run: removeCase },
];

function originOf({ recording: { kind, parts, fingerprint }, isRecordedHere }: CaseSummary): string | undefined {
  if (isRecordedHere) return 'recorded live';
  if (parts) return `${parts.length} files`;
  return kind === 'images' ? 'images' : fingerprint ? undefined : 'labels only';
}

function CaseRow({
  summary,
  namesShown,
  found,
}: {
  summary: CaseSummary;
  namesShown: boolean;
  found?: Found;
}): ReactElement {
  const { title, thumbnail, recording, reviewed, openedAt, fileNames } = summary;
  const facts = [clockTime(recording.duration), originOf(summary), `opened ${dateAndTime(openedAt)}`];
  return (
    <li>
      <button type="button" className="case" onClick={() => reopen(summary)}>
        <span className="thumbnail">{thumbnail && <BlobImage image={thumbnail} />}</span>
        <span className="words">
          <strong>{title}</strong>
          <span className="quiet small">{facts.filter(Boolean).join(' · ')}</span>
          {namesShown && fileNames && <span className="quiet small">{someOf(fileNames)}</span>}
        </span>
        <span className="words quiet small">
          {Math.floor(100 * reviewed)}% reviewed
          <progress value={reviewed} aria-hidden="true" />
        </span>
      </button>
      <RowActions actions={summary.isRecordedHere ? [SAVE, ...ACTIONS] : ACTIONS} of={summary} />
      {found && <SearchHits id={summary.id} found={found} />}
    </li>
  );
}

export function Library(): ReactElement {
  useEffect(watchLibrary, []);
  const cases = useApp((state) => state.library) ?? [];
  const [search, setSearch] = useState('');
  const [namesShown, setNamesShown] = useState(false);
  const [listed, setListed] = useState(PAGE);
  // From the first focus, so that the library is read while the search is typed.
  const [isSearching, setSearching] = useState(false);
  const ask = useCallback(() => searchLibrary(search), [search]);
  const answer = useFromArchive(isSearching ? ask : undefined);
  const moments = search.trim() ? answer?.result : undefined;
  const words = search.toLowerCase().split(/\s+/);
  const isNamed = ({ title, fileNames }: CaseSummary, notes = ''): boolean =>
    words.every((word) => `${title} ${fileNames ?? ''} ${notes}`.toLowerCase().includes(word));
  const found = cases.filter((summary) => isNamed(summary, summary.words) || moments?.cases.has(summary.id));
  return (
    <section className="library" aria-label="Library">
      <div className="heading">
        <h2>Your cases</h2>
        {cases.length > 0 && (
          <>
            <label
              className="names quiet"
              title="They can name the patient. They stay in this browser, and no export has them."
            >
              <input type="checkbox" checked={namesShown} onChange={({ target }) => setNamesShown(target.checked)} />
              Show file names
            </label>
            <CommandButton command={COMMANDS.exportFigures} text="Figures as CSV" />
            <CommandButton command={COMMANDS.backUp} text="Back up" />
          </>
        )}
        <CommandButton command={COMMANDS.restore} text="Restore" />
      </div>
      {cases.length > 0 && (
        <input
          type="search"
          className="wide-field"
          aria-label="Search"
          placeholder="Search by tool, phase, triplet, note or name, such as: clipper outside clipping and cutting"
          maxLength={MAX_QUERY_LENGTH}
          value={search}
          onFocus={() => setSearching(true)}
          onChange={({ target }) => setSearch(target.value)}
        />
      )}
      {search.trim() && (
        <p className="understood small" aria-busy={answer?.ask !== ask}>
          {counted(found.length, 'case')}
          {moments?.understood && <span className="quiet"> for {moments.understood}.</span>} <ArchiveStatus />
        </p>
      )}
      <ul>
        {found.slice(0, listed).map((summary) => (
          <CaseRow
            key={summary.id}
            summary={summary}
            namesShown={namesShown}
            found={isNamed(summary) ? undefined : moments?.cases.get(summary.id)}
          />
        ))}
      </ul>
      {found.length > listed && (
        <button type="button" onClick={() => setListed(listed + 4 * PAGE)}>
          Show more of the {found.length.toLocaleString('en')}
        </button>
      )}
      {found.length === 0 && (
        <p className="quiet">
          {cases.length > 0
            ? 'Nothing in the library answers that. Words such as during, outside, with, without, before and after join names.'
            : 'Each recording that you open is listed here, with its labels. The video itself is not copied.'}
        </p>
      )}
    </section>
  );
}

export function FindVideoDialog({ summary }: { summary: CaseSummary }): ReactElement {
  const { title, recording, fileNames, handles } = summary;
  const isFolder = recording.kind === 'images';
  const what = isFolder ? 'folder' : recording.parts ? `${recording.parts.length} files` : 'file';
  return (
    <Modal title="Choose the recording again">
      <p>
        The labels of <strong>{title}</strong> ({clockTime(recording.duration)}) are here, but Trocar keeps no copy of
        the video. It will know the right {what} by the contents, whatever the name is now.
      </p>
      {fileNames && <p className="quiet former">Last opened as {someOf(fileNames)}</p>}
      <div className="actions">
        {(handles || recording.kind === 'sample') && (
          <button type="button" onClick={() => reopen(summary)}>
            Open it from where it was
          </button>
        )}
        <button
          type="button"
          className="primary"
          data-first
          onClick={() => (isFolder ? pickRecordingFolder(summary) : pickFiles('', summary))}
        >
          Choose the {what}
        </button>
      </div>
    </Modal>
  );
}
