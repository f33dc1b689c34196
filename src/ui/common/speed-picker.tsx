import type { ReactElement } from 'react';
import { RATES } from '../../state/playback';

interface Props {
  rate: number;
  rates?: readonly number[];
  choose(rate: number): void;
}

export function SpeedPicker({ rate, rates = RATES, choose }: Props): ReactElement {
  return (
    <select
      aria-label="Speed"
      title="Speed (- and +)"
      value={rate}
      onChange={({ target }) => {
        // Or the arrow keys, and a clicker's, would go on changing it.
        target.blur();
        choose(Number(target.value));
      }}
    >
      {rates.map((option) => (
        <option key={option} value={option}>
          {option}×
        </option>
      ))}
    </select>
  );
}
