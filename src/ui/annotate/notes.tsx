import { Pencil } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Note } from '../../case/document';
import { putNote } from '../../case/document-edits';
import { timeOf } from '../../case/frame-table';
import { clockTime } from '../../case/wording';
import { goToSpan } from '../../state/navigation';
import { edit } from '../../state/saving';
import { useApp } from '../../state/store';
import { closeDialog, Modal } from '../common/modal';

function whenOf({ start, end }: Note): string {
  const table = useApp.getState().current?.table;
  return table
    ? (end - start > 1 ? [start, end] : [start]).map((frame) => clockTime(timeOf(table, frame))).join('–')
    : '';
}

export function NoteDialog({ note }: { note: Note }): ReactElement {
  const [text, setText] = useState(note.text);
  const keep = (kept: string): void => {
    edit(kept.trim() ? 'Write a note' : 'Delete a note', (document) => putNote(document, { ...note, text: kept }));
    closeDialog();
  };
  return (
    <Modal title={`Note at ${whenOf(note)}`} onClose={() => keep(text)}>
      <textarea
        data-first
        aria-label="Note"
        rows={4}
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          keep(text);
        }}
      />
      <div className="actions">
        <span className="quiet small">Enter keeps it; Shift+Enter starts a new line.</span>
        <button type="button" onClick={() => keep('')}>
          Delete
        </button>
        <button type="button" className="primary" onClick={() => keep(text)}>
          Done
        </button>
      </div>
    </Modal>
  );
}

export function Notes(): ReactElement {
  const notes = useApp((state) => state.history.document.notes);
  return (
    <section aria-label="Notes">
      <h2>Notes</h2>
      {notes.map((note) => (
        <div key={note.id} className="note">
          <button type="button" onClick={() => goToSpan(note)}>
            <span className="quiet">{whenOf(note)}</span> {note.text}
          </button>
          <button
            type="button"
            className="icon"
            aria-label="Edit the note"
            onClick={() => useApp.setState({ dialog: { kind: 'note', note } })}
          >
            <Pencil size={14} />
          </button>
        </div>
      ))}
      {notes.length === 0 && <p className="quiet small">Press T to write one at the playhead, or over a range.</p>}
    </section>
  );
}
