import { lessonIn, lessonText } from '../lesson/file';
import { type Lesson, mediaOf } from '../lesson/lesson';
import { makingRoom } from './autosave';
import { database } from './database';

export interface StoredLesson {
  id: string;
  lesson: Lesson;
}

const { lessons, media } = database;
const mediaRows = (lessonId: string): ReturnType<typeof media.filter> => media.where({ lessonId });

const read = async (id: string, text: string): Promise<Lesson> =>
  lessonIn(
    text,
    (await mediaRows(id).toArray()).map(({ name, file }) => new File([file], name, { type: file.type })),
  );

/** The latest saved first. One that is damaged is named in `faults`, and left as it is. */
export function listLessons(): Promise<{ lessons: StoredLesson[]; faults: string[] }> {
  return database.transaction('r', lessons, media, async () => {
    const found = { lessons: [] as StoredLesson[], faults: [] as string[] };
    for (const { id, text, savedAt } of (await lessons.toArray()).sort((a, b) => b.savedAt - a.savedAt)) {
      try {
        found.lessons.push({ id, lesson: await read(id, text) });
      } catch {
        found.faults.push(
          `The lesson saved on ${new Date(savedAt).toDateString()} is damaged. Restore it from a backup.`,
        );
      }
    }
    return found;
  });
}

async function write(lessonId: string, lesson: Lesson): Promise<void> {
  const [files, stored] = [mediaOf(lesson), await mediaRows(lessonId).primaryKeys()];
  const text = lessonText(lesson);
  // What could not be read back must never replace what can.
  lessonIn(text, files);
  await media.bulkDelete(stored.filter(([, name]) => !files.some((file) => file.name === name)));
  await media.bulkAdd(
    files
      .filter((file) => !stored.some(([, name]) => name === file.name))
      .map((file) => ({ lessonId, name: file.name, file })),
  );
  await lessons.put({ id: lessonId, text, savedAt: Date.now() });
}

/** Changes the lesson as it is stored, so that what another tab has saved stays. If it is not stored, `whole` is. */
export function saveLesson(id: string, change: (lesson: Lesson) => Lesson, whole: Lesson): Promise<void> {
  return makingRoom(() =>
    database.transaction('rw', lessons, media, async () => {
      const row = await lessons.get(id);
      await write(id, row ? change(await read(id, row.text)) : whole);
    }),
  );
}

/** Gives its id. It never replaces a lesson: one that differs is added beside it. */
export async function restoreLesson(lesson: Lesson): Promise<string> {
  const text = lessonText(lesson);
  const known = await lessons.filter((row) => row.text === text).first();
  const id = known?.id ?? crypto.randomUUID();
  await saveLesson(id, (stored) => stored, lesson);
  return id;
}

export const deleteLesson = (id: string): Promise<unknown> =>
  database.transaction('rw', lessons, media, () => Promise.all([lessons.delete(id), mediaRows(id).delete()]));

export const countLessons = (): Promise<number> => lessons.count();
