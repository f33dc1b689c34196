import type { CSSProperties, ReactElement } from 'react';
import { type Label, titleOf } from '../../case/vocabulary';

export const tinted = (colour: string): CSSProperties => ({ '--tool': colour }) as CSSProperties;

export function LabelName({ label }: { label: Pick<Label, 'name' | 'colour'> }): ReactElement {
  return (
    <span className="tool-title" style={tinted(label.colour)}>
      {titleOf(label)}
    </span>
  );
}
