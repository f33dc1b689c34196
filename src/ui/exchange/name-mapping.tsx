import type { ReactElement } from 'react';
import { type Label, titleOf } from '../../case/vocabulary';
import type { Mapping } from '../../formats/import';

interface Props {
  name: string;
  labels: readonly Label[];
  mapping: Mapping;
  change(mapping: Mapping): void;
}

export function NameMapping({ name, labels, mapping, change }: Props): ReactElement {
  const choices: [Mapping, string][] = [
    [{ add: 'tool' }, 'Add as a tool'],
    [{ add: 'phase' }, 'Add as a phase'],
    ['skip', 'Leave it out'],
    ...labels.map((label): [Mapping, string] => [{ to: label.id }, `It is ${titleOf(label)}`]),
  ];
  return (
    <label className="row">
      <span>{name}</span>
      <select value={JSON.stringify(mapping)} onChange={({ target }) => change(JSON.parse(target.value))}>
        {choices.map(([choice, text]) => (
          <option key={text} value={JSON.stringify(choice)}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}
