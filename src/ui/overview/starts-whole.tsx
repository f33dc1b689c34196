import type { ReactElement } from 'react';
import { acceptPreparation } from '../../state/review/moments';

export function StartsWhole(): ReactElement {
  return (
    <p className="starts-whole">
      For percentiles: does the recording start with the operation?
      <button type="button" title="Accepts the proposed preparation" onClick={acceptPreparation}>
        Yes, it does
      </button>
    </p>
  );
}
