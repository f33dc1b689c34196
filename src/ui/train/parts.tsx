import type { ReactElement } from 'react';
import type { Label } from '../../case/vocabulary';
import { ONE_CASE } from '../../laptool/training/settings';
import { LabelName } from '../common/label-name';

export function Combination({ tools }: { tools: readonly Label[] }): ReactElement {
  return (
    <span className="combination">
      {tools.length === 0 ? 'No tool' : tools.map((tool) => <LabelName key={tool.id} label={tool} />)}
    </span>
  );
}

export function Remarks({ of }: { of: readonly string[] }): ReactElement[] {
  return of.map((remark) => (
    <p key={remark} className="warning">
      {remark}
    </p>
  ));
}

export function SplitNotice({ by }: { by: 'case' | 'time' }): ReactElement {
  return <Remarks of={by === 'time' ? [ONE_CASE] : []} />;
}
