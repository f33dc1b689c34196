import type { LucideIcon } from 'lucide-react';
import type { ReactElement } from 'react';
import { type Command, isAvailable, keyName } from '../../state/commands';
import { useApp } from '../../state/store';

interface Props {
  command: Command;
  icon: LucideIcon;
  label?: string;
  pressed?: boolean;
  className?: string;
}

export function CommandButton({
  command,
  icon: Icon,
  label = command.title,
  pressed,
  className = '',
}: Props): ReactElement {
  const available = useApp((state) => isAvailable(command, state));
  return (
    <button
      type="button"
      className={`icon ${className}`}
      aria-label={label}
      aria-pressed={pressed}
      title={`${label} (${keyName(command.keys[0] ?? '')})`}
      disabled={!available}
      onClick={() => command.run()}
    >
      <Icon size={18} />
    </button>
  );
}
