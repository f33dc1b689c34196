import { X } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { useApp } from '../../state/store';
import { Problem } from './problem';
import './modal.css';

export const closeDialog = (): void => useApp.setState({ dialog: undefined, problem: undefined });

function showModal(dialog: HTMLDialogElement): () => void {
  dialog.showModal();
  dialog.querySelector<HTMLElement>('[data-first]')?.focus();
  return () => dialog.close();
}

interface Props {
  title: string;
  wide?: boolean;
  onClose?(): void;
  children: ReactNode;
}

/** The element marked `data-first` takes the focus. */
export function Modal({ title, wide, onClose = closeDialog, children }: Props): ReactElement {
  // Leaving a field is what commits it, so Escape does that first.
  const cancel = (): void => {
    (document.activeElement as HTMLElement | null)?.blur();
    onClose();
  };
  return (
    <dialog className={wide ? 'sheet wide' : 'sheet'} ref={showModal} onCancel={cancel} aria-label={title}>
      <div className="heading">
        <h2>{title}</h2>
        <button type="button" className="icon" aria-label="Close" onClick={cancel}>
          <X size={16} />
        </button>
      </div>
      <Problem />
      {children}
    </dialog>
  );
}
