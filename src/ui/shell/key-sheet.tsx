import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import { COMMANDS, keyName } from '../../state/commands';
import { useApp } from '../../state/store';

const close = (): void => useApp.setState({ helpShown: false });
const showModal = (dialog: HTMLDialogElement | null): void => dialog?.showModal();

export function KeySheet(): ReactElement {
  return (
    <dialog className="sheet" ref={showModal} onClose={close} aria-label="Keys">
      <div className="heading">
        <h2>Keys</h2>
        <button type="button" className="icon" aria-label="Close" onClick={close}>
          <X size={16} />
        </button>
      </div>
      <dl>
        {Object.values(COMMANDS).map(({ title, keys }) => (
          <div key={title}>
            <dt>{title}</dt>
            <dd>
              {keys.map((key) => (
                <kbd key={key}>{keyName(key)}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
      <p className="quiet">On the timeline, drag to scrub, scroll to zoom, and Shift+scroll to move along.</p>
    </dialog>
  );
}
