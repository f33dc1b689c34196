/** The list of lessons, and editing the open one. An edit shows at once, and is saved behind it. */
import { liveQuery } from 'dexie';
import { changeClip, checkLimits } from '../../lesson/edits';
import { lessonText } from '../../lesson/file';
import { type Clip, type Lesson, titleOfLesson } from '../../lesson/lesson';
import { storageFault } from '../../storage/autosave';
import { countLessons, deleteLesson, listLessons, type StoredLesson, saveLesson } from '../../storage/lessons';
import { hint, report } from '../notices';
import { clipOf, storedOf, useTeach } from './store';

type Change = (lesson: Lesson) => Lesson;

const UNDO_STEPS = 100;

const teach = useTeach.getState;
const unsaved: { id: string; change: Change }[] = [];
let writing: Promise<void> | undefined;
let edits = 0;
let lastGroup: string | undefined;

export const lessonWithId = (id: string): Lesson | undefined =>
  teach().lessons?.find((stored) => stored.id === id)?.lesson;

async function catchUp(): Promise<void> {
  useTeach.setState({ saving: { state: 'saving' } });
  try {
    for (let first = unsaved[0]; first; first = unsaved[0]) {
      const { id } = first;
      const others = unsaved.findIndex((each) => each.id !== id);
      const batch = unsaved.slice(0, others < 0 ? undefined : others);
      const whole = lessonWithId(id);
      if (whole) await saveLesson(id, (stored) => batch.reduce((lesson, { change }) => change(lesson), stored), whole);
      unsaved.splice(0, batch.length);
    }
    useTeach.setState({ saving: { state: 'saved' } });
  } catch (error) {
    useTeach.setState({ saving: { state: 'failed', reason: storageFault(error) } });
  }
}

/** After a refusal it tries again. */
export function saveLessons(): Promise<void> {
  writing ??= catchUp().finally(() => {
    writing = undefined;
  });
  return writing;
}

/** Takes in what another tab or a backup has stored. What is not saved yet is never replaced. */
export async function loadLessons(): Promise<void> {
  await writing;
  const before = edits;
  const { lessons: found, faults } = await listLessons().catch((error: unknown) => ({
    lessons: teach().lessons ?? [],
    faults: [`The lessons cannot be read. ${storageFault(error)}`],
  }));
  if (faults.length > 0 && !teach().lessons) report(faults.join(' '));
  if (unsaved.length > 0 || edits !== before) return;
  const lessons = found.map((stored): StoredLesson => {
    const known = teach().lessons?.find(({ id }) => id === stored.id);
    return known && lessonText(known.lesson) === lessonText(stored.lesson) ? known : stored;
  });
  const open = storedOf(teach());
  // An undo would take back another tab's work.
  useTeach.setState({ lessons, lessonId: open?.id, ...(open && !lessons.includes(open) && { past: [] }) });
}

/** Keeps the list current while Teach is on the screen. Returns how to stop. */
export function watchLessons(): () => void {
  const subscription = liveQuery(countLessons).subscribe({
    next: (count) => count !== teach().lessons?.length && loadLessons(),
    error: loadLessons,
  });
  void loadLessons();
  addEventListener('focus', loadLessons);
  return () => {
    subscription.unsubscribe();
    removeEventListener('focus', loadLessons);
  };
}

/** Has the browser ask before a page with unsaved work on a lesson is closed. Returns how to stop. */
export function guardUnsaved(): () => void {
  const guard = (event: Event): void => {
    if (unsaved.length > 0 || teach().tasks.length > 0 || teach().narrating) event.preventDefault();
  };
  addEventListener('beforeunload', guard);
  return () => removeEventListener('beforeunload', guard);
}

/** It can be undone only if it is then put in `past`. `change` may run again, on the lesson as it is stored. */
export function changeLesson(id: string, change: Change): void {
  const before = lessonWithId(id);
  if (!before) return;
  const lesson = change(before);
  checkLimits(lesson);
  edits++;
  useTeach.setState(({ lessons }) => ({ lessons: lessons?.map((each) => (each.id === id ? { id, lesson } : each)) }));
  unsaved.push({ id, change });
  void saveLessons();
}

/** One undo step. Edits in a row with the same `group`, as typing makes, share one. */
export function editLesson(change: Change, group?: string, id = storedOf(teach())?.id): void {
  const [open, { past }] = [storedOf(teach()), teach()];
  if (id) changeLesson(id, change);
  if (open && open.id === id && (!group || group !== lastGroup))
    useTeach.setState({ past: [...past, open.lesson].slice(-UNDO_STEPS) });
  lastGroup = group;
}

/** Of the clip on the stage. */
export function editClip(change: (clip: Clip) => Clip, group?: string): void {
  const id = clipOf(teach())?.id;
  if (id) editLesson((lesson) => changeClip(lesson, id, change), group && `${id} ${group}`);
}

export function undoEdit(): void {
  const [open, before] = [storedOf(teach()), teach().past.at(-1)];
  if (!open || !before) return;
  lastGroup = undefined;
  useTeach.setState(({ past }) => ({ past: past.slice(0, -1) }));
  changeLesson(open.id, () => before);
}

export function chooseLesson(lessonId: string | undefined): void {
  lastGroup = undefined;
  useTeach.setState({ lessonId, clipId: undefined, past: [], show: undefined });
}

export function newLesson(): string {
  const lessons = teach().lessons ?? [];
  let number = lessons.length + 1;
  while (lessons.some(({ lesson }) => lesson.title === `Lesson ${number}`)) number++;
  const id = crypto.randomUUID();
  useTeach.setState({ lessons: [{ id, lesson: { title: `Lesson ${number}`, clips: [] } }, ...lessons] });
  chooseLesson(id);
  changeLesson(id, (lesson) => lesson);
  void navigator.storage.persist();
  return id;
}

export async function removeLesson(): Promise<void> {
  const open = storedOf(teach());
  if (!open) return;
  const title = titleOfLesson(open.lesson);
  const question = `Delete "${title}" with its clips, notes and questions? This cannot be undone. No case is touched.`;
  if (open.lesson.clips.length > 0 && !confirm(question)) return;
  await writing;
  await deleteLesson(open.id);
  edits++;
  useTeach.setState(({ lessons }) => ({ lessons: lessons?.filter(({ id }) => id !== open.id) }));
  chooseLesson(undefined);
  hint(`"${title}" is deleted.`);
  // It may have made the room that a save lacked.
  await saveLessons();
}
