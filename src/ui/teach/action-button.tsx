import type { LucideIcon } from 'lucide-react';
import type { ReactElement } from 'react';
import { keyName } from '../../state/keys';
import type { Action } from '../../state/teach/actions';

interface Props {
  action: Pick<Action, 'title' | 'run'> & Partial<Action>;
  icon?: LucideIcon;
  /** Shown on the button. Without it, the button is its icon alone. */
  text?: string;
  pressed?: boolean;
  disabled?: boolean;
  primary?: boolean;
}

export function ActionButton({ action, icon: Icon, text, pressed, disabled, primary }: Props): ReactElement {
  const { title, keys: [key] = [], run } = action;
  return (
    <button
      type="button"
      className={`${text ? 'worded' : 'icon'} ${primary ? 'primary' : ''}`}
      aria-label={text ? undefined : title}
      aria-pressed={pressed}
      title={key ? `${title} (${keyName(key)})` : title}
      disabled={disabled}
      onClick={() => run()}
    >
      {Icon && <Icon size={text ? 16 : 18} />}
      {text}
    </button>
  );
}

/** A button with no key. */
export const Button = ({
  title,
  run,
  iconOnly,
  ...rest
}: Omit<Props, 'action'> & Pick<Action, 'title' | 'run'> & { iconOnly?: boolean }): ReactElement => (
  <ActionButton action={{ title, run }} text={iconOnly ? undefined : title} {...rest} />
);
