import type { ReactElement } from 'react';

interface Props {
  /** What would leave is on show. */
  ready: boolean;
  confirmed: boolean;
  confirm(isOn: boolean): void;
  close(): void;
  write(): unknown;
}

/** The foot of a dialog that exports pictures. */
export function Confirmation({ ready, confirmed, confirm, close, write }: Props): ReactElement {
  return (
    <div className="actions confirming">
      <label className="check">
        <input
          type="checkbox"
          disabled={!ready}
          checked={ready && confirmed}
          onChange={({ target }) => confirm(target.checked)}
        />
        I have looked, and nothing here identifies the patient or the staff
      </label>
      <button type="button" data-first onClick={close}>
        Cancel
      </button>
      <button
        type="button"
        className="primary"
        disabled={!ready || !confirmed}
        onClick={() => {
          close();
          write();
        }}
      >
        Export
      </button>
    </div>
  );
}
