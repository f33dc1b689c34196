import type { ReactElement } from 'react';
import { RATES } from '../../state/playback';

export function SpeedPicker({ rate, choose }: { rate: number; choose(rate: number): void }): ReactElement {
  return (
    <select
      aria-label="Speed"
      title="Speed"
      value={rate}
      onChange={({ target }) => {
        target.blur();
        choose(Number(target.value));
      }}
    >
      {RATES.map((option) => (
        <option key={option} value={option}>
          {option}×
        </option>
      ))}
    </select>
  );
}
