import type { ReactElement } from 'react';
import { laneOf } from '../../case/document';
import { ofKind } from '../../case/vocabulary';
import { clockTime } from '../../case/wording';
import { keepLiveNote, markLive, typeLiveNote } from '../../state/live-source';
import { useCapture } from '../../state/live-store';
import { labelsOf } from '../../state/selectors';
import { useApp } from '../../state/store';
import { Keys } from '../common/command-button';
import { LabelName, tinted } from '../common/label-name';

export const NOTE_FIELD = 'live-note';

const ROWS = [
  { kind: 'tool', title: 'Mark tools', prefix: '' },
  { kind: 'phase', title: 'Mark phases', prefix: '⇧' },
] as const;

export function LiveLabels(): ReactElement {
  const labels = useApp(labelsOf);
  const { stage, marked } = useCapture();
  return (
    <footer>
      {ROWS.map(({ kind, title, prefix }) => (
        <section key={kind} aria-label={title}>
          <h2>{title}</h2>
          <div className="marks">
            {ofKind(labels, kind).map((label, index) => (
              <button
                type="button"
                key={label.id}
                style={tinted(label.colour)}
                disabled={stage !== 'recording'}
                aria-pressed={marked[laneOf(label)] === label.id}
                onClick={() => markLive(label)}
              >
                <Keys of={index < 9 ? [`${prefix}${index + 1}`] : []} />
                <LabelName label={label} />
              </button>
            ))}
          </div>
        </section>
      ))}
    </footer>
  );
}

export function LiveNotes(): ReactElement {
  const { stage, notes, draft } = useCapture();
  return (
    <section aria-label="Notes" className="live-notes">
      <h2>Notes</h2>
      <input
        id={NOTE_FIELD}
        type="text"
        aria-label="Note"
        autoComplete="off"
        placeholder={stage === 'recording' ? 'Press T, type, and press Enter' : 'Start recording to add notes'}
        disabled={stage !== 'recording'}
        value={draft?.text ?? ''}
        onChange={({ target }) => typeLiveNote(target.value)}
        onKeyDown={({ key, nativeEvent, currentTarget }) => {
          if (key !== 'Enter' || nativeEvent.isComposing) return;
          keepLiveNote();
          // Gives the digits back to the tools.
          currentTarget.blur();
        }}
      />
      {[...notes.entries()].reverse().map(([order, { time, text }]) => (
        <p key={order}>
          <span className="quiet">{clockTime(time)}</span> {text}
        </p>
      ))}
    </section>
  );
}
