import { CircleAlert, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { useApp } from '../../state/store';

export function Problem(): ReactElement | null {
  const problem = useApp((state) => state.problem);
  if (!problem) return null;
  return (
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
  );
}
