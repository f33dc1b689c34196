import { type InputHTMLAttributes, type ReactElement, useEffect, useRef } from 'react';

interface Props extends InputHTMLAttributes<HTMLInputElement> {
  value: string;
  /** Says whether it took the value. If not, the field goes back. */
  commit(value: string): boolean;
}

/** Commits on the browser's own change event, when typing or picking is over, so that it is one undo step. */
export function CommittedInput({ value, commit, ...rest }: Props): ReactElement {
  const ref = useRef<HTMLInputElement>(null);
  useEffect(() => {
    (ref.current as HTMLInputElement).value = value;
  }, [value]);
  useEffect(() => {
    const input = ref.current as HTMLInputElement;
    const changed = (): void => {
      if (!commit(input.value)) input.value = value;
    };
    input.addEventListener('change', changed);
    return () => input.removeEventListener('change', changed);
  });
  return <input ref={ref} {...rest} />;
}
