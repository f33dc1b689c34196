import { messageOf } from '../case/errors';
import type { History } from '../case/history';
import { addCase, digestOf, editsFrom, type StoredCase } from './cases';
import { database } from './database';
import { forgetFeatures } from './features';

export type SaveStatus = { state: 'saved' | 'saving' } | { state: 'failed'; reason: string };

function isFull(error: unknown): boolean {
  const { name, inner } = error as { name?: string; inner?: { name?: string } };
  return [name, inner?.name].includes('QuotaExceededError');
}

export function storageFault(error: unknown): string {
  return isFull(error) ? 'The browser has no room left for Trocar.' : messageOf(error);
}

/** If storage is full, the cache of features gives way. */
export function makingRoom<Result>(write: () => Promise<Result>): Promise<Result> {
  return write().catch(async (error: unknown) => {
    if (isFull(error) && (await forgetFeatures())) return write();
    throw error;
  });
}

/** Keeps one case's history in the database. Only the edits that have changed are written. */
export class Autosave {
  private saved: History | undefined;
  private latest: History;
  private revision: number;
  private writing: Promise<void> | undefined;

  constructor(
    private readonly opened: StoredCase,
    isNew: boolean,
    private readonly tell: (status: SaveStatus) => void,
  ) {
    this.latest = opened.history;
    this.saved = isNew ? undefined : opened.history;
    this.revision = opened.summary.revision;
  }

  /** Settles, with whether all is saved, once the disk has it or has refused it. After a refusal it tries again. */
  async save(history = this.latest): Promise<boolean> {
    this.latest = history;
    if (this.saved !== history) this.writing ??= this.catchUp();
    await this.writing;
    return this.saved === this.latest;
  }

  private async catchUp(): Promise<void> {
    this.tell({ state: 'saving' });
    try {
      if (!this.saved) await makingRoom(() => addCase(this.opened));
      let saved = this.saved ?? this.opened.history;
      this.saved = saved;
      while (saved !== this.latest) {
        const target = this.latest;
        await makingRoom(() => this.write(saved, target));
        this.saved = saved = target;
        this.revision++;
      }
      this.tell({ state: 'saved' });
    } catch (error) {
      this.tell({ state: 'failed', reason: storageFault(error) });
    } finally {
      this.writing = undefined;
    }
  }

  private write(saved: History, { edits, done, document }: History): Promise<void> {
    const { id } = this.opened.summary;
    const kept = edits.findLastIndex((edit, index) => edit === saved.edits[index]) + 1;
    return database.transaction('rw', database.cases, database.edits, async () => {
      const stored = await database.cases.get(id);
      if (stored?.revision !== this.revision)
        throw new Error(`This case was ${stored ? 'changed' : 'deleted'} in another tab.`);
      await editsFrom(id, kept).delete();
      await database.edits.bulkAdd(
        edits.slice(kept).map((edit, offset) => ({ ...edit, caseId: id, index: kept + offset })),
      );
      await database.cases.update(id, { revision: this.revision + 1, done, ...digestOf(document, this.opened.table) });
    });
  }
}
