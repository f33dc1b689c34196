/** The labels of live recordings that are not cases yet: being made, or interrupted. */
import type { CaseFile } from '../formats/case-file';
import { type Entry, entrySchema } from '../live/journal';
import { addCase, type StoredCase } from './cases';
import { database } from './database';

const { journal } = database;
const rowsOf = (caseId: string): ReturnType<typeof journal.filter> => journal.where({ caseId });

export async function addEntries(caseId: string, entries: readonly Entry[]): Promise<void> {
  await journal.add({ caseId, entries });
}

export const journalIds = async (): Promise<string[]> => (await journal.orderBy('caseId').uniqueKeys()).map(String);

/** In order. One that is damaged is passed over, so that it does not cost the rest. */
export async function loadEntries(caseId: string): Promise<Entry[]> {
  const rows = await rowsOf(caseId).toArray();
  return rows.flatMap(({ entries }) => entries).flatMap((entry) => entrySchema.safeParse(entry).data ?? []);
}

export const forgetEntries = (caseId: string): Promise<unknown> => rowsOf(caseId).delete();

/** The case takes its journal's place, in one step. */
export function settleJournal(made: StoredCase, analyses: CaseFile['analyses']): Promise<unknown> {
  return database.transaction('rw', database.tables, async () => {
    await addCase(made, analyses);
    await forgetEntries(made.summary.id);
  });
}
