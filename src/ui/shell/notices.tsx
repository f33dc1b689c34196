import { CircleAlert, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { useApp } from '../../state/store';

export function Notices(): ReactElement {
  const problem = useApp((state) => state.problem);
  const opening = useApp((state) => state.opening);
  return (
    <div className="notices">
      {problem && (
        <div className="notice problem" role="alert">
          <CircleAlert size={18} />
          <span>{problem}</span>
          <button
            type="button"
            className="icon"
            aria-label="Dismiss"
            onClick={() => useApp.setState({ problem: undefined })}
          >
            <X size={16} />
          </button>
        </div>
      )}
      {opening && (
        <div className="notice" role="status">
          <span>{opening.text}…</span>
          <progress value={opening.share} aria-label={opening.text} />
          <button type="button" onClick={opening.cancel}>
            Cancel
          </button>
        </div>
      )}
    </div>
  );
}
