import type { LucideIcon } from 'lucide-react';
import type { ReactElement } from 'react';

interface Props<Item> {
  actions: readonly { title: string; icon: LucideIcon; run(item: Item): unknown }[];
  of: Item;
}

export function RowActions<Item>({ actions, of }: Props<Item>): ReactElement[] {
  return actions.map(({ title, icon: Icon, run }) => (
    <button type="button" key={title} className="icon" aria-label={title} title={title} onClick={() => run(of)}>
      <Icon size={16} />
    </button>
  ));
}
