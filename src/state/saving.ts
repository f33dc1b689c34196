import type { CaseDocument } from '../case/document';
import { type History, record, redo, undo } from '../case/history';
import { Autosave } from '../storage/autosave';
import { loadCase, type StoredCase, updateCase } from '../storage/cases';
import { type HeldLock, takeLock } from '../storage/lock';
import { hint, report } from './notices';
import { activeSet } from './selectors';
import { playhead, useApp, useLive } from './store';

const PLACE_MS = 1000;

let held: { autosave: Autosave; lock?: HeldLock } | undefined;

/** Takes charge of a case's storage. `fresh` is the case to start if there is no stored one. */
export async function holdCase(
  id: string,
  fresh?: StoredCase,
  steal = false,
): Promise<StoredCase & { readOnly: boolean }> {
  await held?.lock?.release();
  const lock = await takeLock(`case ${id}`, steal, () => useApp.setState({ readOnly: true, started: {} }));
  // Loaded under the lock, so that it has all that another tab saved.
  const stored =
    fresh ??
    (await loadCase(id).catch(async (error: unknown) => {
      await lock?.release();
      throw error;
    }));
  const autosave: Autosave = new Autosave(
    stored,
    fresh !== undefined,
    (saving) => held?.autosave === autosave && useApp.setState({ saving }),
  );
  held = { autosave, lock };
  return { ...stored, readOnly: !lock };
}

export const saveNow = async (): Promise<boolean> => (await held?.autosave.save()) ?? true;

/** Whether the open case may be left: all is saved, or the user gives up what is not. */
export async function mayLeave(): Promise<boolean> {
  savePlace();
  return (
    (await saveNow()) ||
    useApp.getState().history.edits.length === 0 ||
    confirm('Some edits to this case are not saved. Leave it, and lose them?')
  );
}

export async function releaseCase(): Promise<void> {
  await held?.lock?.release();
  held = undefined;
}

/** Takes the case from the tab that is editing it. */
export async function editHere(): Promise<void> {
  const { current } = useApp.getState();
  if (!current || !(await mayLeave())) return;
  const { history } = await holdCase(current.id, undefined, true);
  useApp.setState({ history, readOnly: false, saving: { state: 'saved' }, selection: undefined });
}

function setHistory(change: (history: History) => History): boolean {
  const { history, readOnly } = useApp.getState();
  if (readOnly) {
    hint('This case is being edited in another tab.');
    return false;
  }
  const changed = change(history);
  if (changed === history) return false;
  useApp.setState({ history: changed });
  void held?.autosave.save(changed);
  // Asked at the first edit, when there is something worth keeping.
  if (history.edits.length === 0) void navigator.storage.persist();
  return true;
}

/** Makes one undo step. Says whether anything changed; a change that throws is reported and has no effect. */
export function edit(title: string, change: (document: CaseDocument, set: string) => CaseDocument): boolean {
  try {
    return setHistory((history) => record(history, title, change(history.document, activeSet(useApp.getState()).id)));
  } catch (error) {
    report(error);
    return false;
  }
}

export function travel(direction: 'Undo' | 'Redo'): void {
  const { edits, done } = useApp.getState().history;
  if (!setHistory(direction === 'Undo' ? undo : redo)) return;
  useApp.setState({ selection: undefined });
  hint(`${direction}: ${edits[direction === 'Undo' ? done - 1 : done]?.title}`);
}

function savePlace(): void {
  const { current, screen, set, readOnly } = useApp.getState();
  // Only a convenience: a fault in storage is reported when a label meets it.
  if (current && !readOnly) updateCase(current.id, { place: { frame: playhead(), screen, set } }).catch(() => {});
}

export function startSaving(): void {
  let due = false;
  useLive.subscribe(({ view }, before) => {
    if (due || view.frame === before.view.frame) return;
    due = true;
    setTimeout(() => {
      due = false;
      savePlace();
    }, PLACE_MS);
  });
  useApp.subscribe(
    (now, before) =>
      now.current === before.current && (now.screen !== before.screen || now.set !== before.set) && savePlace(),
  );
  addEventListener('beforeunload', (event) => {
    const { saving, started, history } = useApp.getState();
    if ((saving.state !== 'saved' && history.edits.length > 0) || Object.keys(started).length > 0)
      event.preventDefault();
  });
}
