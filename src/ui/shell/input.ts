import { useEffect, useState } from 'react';
import { openDropped } from '../../state/files';
import { commandForKey, perform } from '../../state/keys';
import { useApp } from '../../state/store';

/** Whether the control that has the focus has a use of its own for this key. */
function belongsToControl({ target, key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  const focused = target as Element;
  if (focused.closest('dialog, [role=dialog], [role=menubar], [role=menu]')) return true;
  if (focused.matches('input[type=search], input[type=text], textarea'))
    return !((ctrlKey || metaKey) && /^[ko]$/.test(key));
  if (focused.matches('input, select') && /^(Arrow|Home|End|Page)/.test(key)) return true;
  if (key === ' ' && focused.matches('input[type=checkbox], input[type=radio]')) return true;
  return key === 'Enter' && focused.matches('button, a, select, [role=button]');
}

function onKey(event: KeyboardEvent): void {
  const command = belongsToControl(event) || useApp.getState().dialog ? undefined : commandForKey(event);
  if (!command) return;
  event.preventDefault();
  if (!event.repeat || command.repeats) perform(command);
}

/** A clicked button does not keep the focus, or Enter would press it again in place of accepting. */
function onMouseDown(event: MouseEvent): void {
  if (!(event.target as Element).closest(':is(button, [role=button]):not(dialog *, [role=menubar] *)')) return;
  event.preventDefault();
  (document.activeElement as HTMLElement | null)?.blur();
}

/** Nor does a clicked tick, or Space would change it again in place of playing. */
function onClick({ detail, target }: MouseEvent): void {
  const tick = (target as Element).closest('label')?.control ?? (target as HTMLElement);
  // A label gives its tick the focus after this.
  if (detail > 0 && tick.matches('input[type=checkbox]:not(dialog *)')) setTimeout(() => tick.blur());
}

export function useKeys(): void {
  useEffect(() => {
    const listening = new AbortController();
    addEventListener('keydown', onKey, listening);
    addEventListener('mousedown', onMouseDown, listening);
    addEventListener('click', onClick, listening);
    return () => listening.abort();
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
          if (type === 'drop') void openDropped(event.dataTransfer);
        },
        { signal: listening.signal },
      );
    (['dragover', 'dragleave', 'drop'] as const).forEach(listen);
    return () => listening.abort();
  }, []);
  return hovering;
}
