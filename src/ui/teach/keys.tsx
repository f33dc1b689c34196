import { type ReactElement, useEffect } from 'react';
import { useApp } from '../../state/store';
import { actionForKey, actionsNow } from '../../state/teach/actions';
import { chooseTool } from '../../state/teach/pointing';
import { leaveShow } from '../../state/teach/showing';
import { useStage, useTeach } from '../../state/teach/store';
import { Keys } from '../common/command-button';
import { Modal } from '../common/modal';

const FIELDS = 'input[type=text], textarea, select';

export const closeTeachDialog = (): void => useTeach.setState({ dialog: undefined });

/** A clicker's Page keys work wherever the focus is. */
function belongsToControl({ target, key }: KeyboardEvent): boolean {
  const focused = target as Element;
  if (focused.closest('[role=menubar], [role=menu]')) return true;
  if (key.startsWith('Page') || key === 'Escape') return false;
  if (focused.matches(FIELDS)) return true;
  if (focused.matches('input[type=range], input[type=radio]') && key.startsWith('Arrow')) return true;
  return (key === ' ' || key === 'Enter') && focused.matches('button, input[type=checkbox]');
}

function onEscape(): void {
  const [{ narrating, show }, focused] = [useTeach.getState(), document.activeElement as HTMLElement | null];
  if (narrating) narrating.stop();
  else if (focused?.matches(FIELDS)) focused.blur();
  else if (useStage.getState().tool) chooseTool(undefined);
  else if (show) leaveShow();
  else focused?.blur();
}

function onKey(event: KeyboardEvent): void {
  if (useApp.getState().dialog || useTeach.getState().dialog || belongsToControl(event)) return;
  const action = event.key === 'Escape' ? { run: onEscape, repeats: false } : actionForKey(event);
  if (!action) return;
  event.preventDefault();
  // Before the keys of the rest of the app hear it.
  event.stopPropagation();
  if (!event.repeat || action.repeats) action.run();
}

export function useTeachKeys(target: Window): void {
  useEffect(() => {
    target.addEventListener('keydown', onKey, true);
    return () => target.removeEventListener('keydown', onKey, true);
  }, [target]);
}

export function TeachKeySheet(): ReactElement {
  const others = [
    { title: 'Move the pointer', keys: ['shift+arrows'] },
    { title: 'A choice, or in practice a tool', keys: ['1–9'] },
    { title: 'In practice, a phase', keys: ['shift+1–9'] },
    { title: 'Put the pen down, or leave', keys: ['escape'] },
  ];
  return (
    <Modal title="Keys of Teach" wide onClose={closeTeachDialog}>
      <div className="key-groups">
        {[...actionsNow(), ...others].map(({ title, keys }) => (
          <p key={title} className="entry">
            {title}
            <Keys of={keys.slice(0, 1)} />
          </p>
        ))}
      </div>
    </Modal>
  );
}
