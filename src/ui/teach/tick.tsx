import type { ReactElement } from 'react';

interface Props {
  text: string;
  checked: boolean;
  disabled?: boolean;
  change(checked: boolean): void;
}

export function Tick({ text, checked, disabled, change }: Props): ReactElement {
  return (
    <label className="tick">
      <input type="checkbox" checked={checked} disabled={disabled} onChange={({ target }) => change(target.checked)} />
      {text}
    </label>
  );
}
