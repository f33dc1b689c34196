import { type ReactElement, useState } from 'react';
import { clockTime, roughDuration } from '../../case/wording';
import type { Answer } from '../../review/search';
import { openMoment } from '../../state/review/moments';
import { BasisMark } from '../overview/basis';

const FIRST_SHOWN = 5;
const NOTE_LENGTH = 60;

export type Found = NonNullable<ReturnType<Answer['cases']['get']>>;

/** The moments of one case that answer a search. */
export function SearchHits({ id, found: { hits, count } }: { id: string; found: Found }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const shown = isOpen ? hits : hits.slice(0, FIRST_SHOWN);
  return (
    <div className="hits small">
      {shown.map(({ start, end, basis, note }) => (
        <button type="button" key={start} onClick={() => openMoment(id, start)}>
          {clockTime(start)}{' '}
          <span className="quiet">
            {note
              ? `“${note.slice(0, NOTE_LENGTH)}${note.length > NOTE_LENGTH ? '…' : ''}”`
              : `for ${roughDuration(end - start)}`}
          </span>
          <BasisMark basis={basis} />
        </button>
      ))}
      {shown.length < hits.length ? (
        <button type="button" onClick={() => setOpen(true)}>
          {count - shown.length} more
        </button>
      ) : (
        count > hits.length && <span className="quiet">and {count - hits.length} more</span>
      )}
    </div>
  );
}
