import { useEffect, useState } from 'react';
import { openFiles } from '../../state/cases';
import { commandForKey } from '../../state/commands';

function onKey(event: KeyboardEvent): void {
  const target = event.target as Element;
  const movesControl = target.matches('input, select') && /^(Arrow|Home|End)/.test(event.key);
  const command = movesControl || target.closest('dialog') ? undefined : commandForKey(event);
  if (!command) return;
  event.preventDefault();
  if (!event.repeat || command.repeats) command.run();
}

export function useKeys(): void {
  useEffect(() => {
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}

/** Opens a file dropped anywhere on the page, and says whether one is being held over it. */
export function useFileDrop(): boolean {
  const [hovering, setHovering] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const listen = (type: 'dragover' | 'dragleave' | 'drop'): void =>
      addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes('Files')) return;
          event.preventDefault();
          setHovering(type === 'dragover');
          if (type === 'drop') void openFiles([...event.dataTransfer.files]);
        },
        { signal: listening.signal },
      );
    (['dragover', 'dragleave', 'drop'] as const).forEach(listen);
    return () => listening.abort();
  }, []);
  return hovering;
}
