import type { LucideIcon } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Command } from '../../state/commands';
import { keyName, perform } from '../../state/keys';
import { useApp } from '../../state/store';

interface Props {
  command: Command;
  icon?: LucideIcon;
  /** Shown on the button. Without it, the button is its icon alone. */
  text?: string;
  label?: string;
  pressed?: boolean;
  className?: string;
}

export function CommandButton({
  command,
  icon: Icon,
  text,
  label = command.title,
  pressed,
  className = '',
}: Props): ReactElement {
  const available = useApp(command.available);
  const [key] = command.keys;
  return (
    <button
      type="button"
      className={`${text ? 'worded' : 'icon'} ${className}`}
      aria-label={text ? undefined : label}
      aria-pressed={pressed}
      title={key ? `${label} (${keyName(key)})` : label}
      disabled={!available}
      onClick={() => perform(command)}
    >
      {Icon && <Icon size={text ? 16 : 18} />}
      {text}
    </button>
  );
}

export function Keys({ of }: { of: readonly string[] }): ReactElement {
  return (
    <span className="keys">
      {of.map((key) => (
        <kbd key={key}>{keyName(key)}</kbd>
      ))}
    </span>
  );
}
