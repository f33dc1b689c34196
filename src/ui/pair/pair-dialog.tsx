import { type ReactElement, useEffect, useState } from 'react';
import { clockTime } from '../../case/wording';
import { watchLibrary } from '../../state/library';
import { showPair } from '../../state/review/pair';
import { type OpenCase, useApp } from '../../state/store';
import { Modal } from '../common/modal';

const MOST_LISTED = 30;

export function PairDialog({ current }: { current: OpenCase }): ReactElement {
  useEffect(watchLibrary, []);
  const [name, setName] = useState('');
  const others = useApp((state) => state.library)?.filter(({ id }) => id !== current.id);
  const found = others?.filter(({ title }) => title.toLowerCase().includes(name.trim().toLowerCase()));
  return (
    <Modal title="Side by side with which case?">
      <input
        type="search"
        className="wide-field"
        data-first
        aria-label="Name of the case"
        placeholder="Name of the case"
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
      <div className="choices-list">
        {found?.slice(0, MOST_LISTED).map((summary) => (
          <button type="button" className="choice" key={summary.id} onClick={() => showPair(summary)}>
            <strong className="words">{summary.title}</strong>
            <span className="quiet small">{clockTime(summary.recording.duration)}</span>
          </button>
        ))}
      </div>
      {found?.length === 0 && (
        <p className="quiet">
          {others?.length ? 'No case has that name.' : 'This is your only case. Open another recording first.'}
        </p>
      )}
      {(found?.length ?? 0) > MOST_LISTED && (
        <p className="quiet small">These are the latest. Type a name to find another.</p>
      )}
    </Modal>
  );
}
