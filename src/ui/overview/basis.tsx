import type { ReactElement } from 'react';
import { BASIS_NAMES, type Basis } from '../../review/chronicle';

const MEANINGS: Record<Basis, string> = {
  reviewed: "It rests on a person's labels",
  proposed: "It rests on the model's proposals, which nobody has checked",
  mixed: "It rests partly on a person's labels, and partly on the model's proposals",
};

export function BasisMark({ basis, text }: { basis?: Basis; text?: string }): ReactElement | undefined {
  return (
    basis && (
      <span className="basis" data-basis={basis} title={MEANINGS[basis]}>
        {text ?? BASIS_NAMES[basis]}
      </span>
    )
  );
}
