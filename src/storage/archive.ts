/** The whole library as chronicles, kept in step with its cases. */
import { labellingOf, setOf } from '../case/document';
import { Proposals } from '../case/proposals';
import type { Sheet } from '../formats/model';
import { chronicleOf } from '../review/chronicle';
import { thinned } from '../review/likeness';
import { type PhaseReader, withPhases } from '../review/phase-reading';
import { listCases, loadAnalyses, loadCase } from './cases';
import { type Chronicled, forgetChronicles, keepChronicle, recallChronicles } from './chronicles';
import type { CaseSummary } from './database';

export type Archived = Chronicled & Pick<CaseSummary, 'title' | 'date'>;

/** The models in use, by their fingerprints. */
export interface Readers {
  tools?: string;
  phases?: string;
}

/** How many cases are still to be read: at all, and by the model of phases. */
export interface Backlog {
  unread: number;
  unphased: number;
  /** The titles of those that cannot be. */
  damaged: string[];
}

/** The label set that was last worked on. A blind one gets nothing from any model. */
async function sheetOfStored(id: string, model?: string): Promise<{ sheet: Sheet; isBlind: boolean }> {
  const [{ summary, table, history }, analyses] = await Promise.all([loadCase(id), loadAnalyses(id)]);
  const set = setOf(history.document, summary.place?.set);
  const analysis = analyses.find((each) => each.model === model) ?? analyses.at(-1);
  const sheet = {
    ...summary.recording,
    table,
    ...labellingOf(history.document, set.id),
    notes: history.document.notes,
    proposals: analysis && !set.blind ? Proposals.stored(table, analysis) : undefined,
  };
  return { sheet, isBlind: set.blind };
}

export class Archive {
  cases = new Map<string, Archived>();
  private recalled: Promise<Chronicled[]> | undefined;
  private turn = 0;

  stop(): void {
    this.turn++;
  }

  /**
   * Reads the cases that have changed, or `only` one: their labels first, which is quick, and then their phases. A later
   * call takes over from this one.
   */
  async refresh(
    readers: Readers,
    reader: PhaseReader | undefined,
    tell: (backlog: Backlog) => unknown,
    only?: string,
  ): Promise<void> {
    const turn = ++this.turn;
    this.recalled ??= recallChronicles();
    const [summaries, recalled] = await Promise.all([listCases(), this.recalled]);
    if (turn !== this.turn) return;
    const known = new Map([...recalled.splice(0), ...this.cases.values()].map((each) => [each.id, each]));
    const stampOf = ({ revision, analysedAt, place }: CaseSummary): string =>
      [revision, analysedAt, place?.set, readers.tools].join();
    this.cases = new Map();
    for (const summary of summaries) {
      const { id, title, date } = summary;
      const kept = known.get(id);
      if (kept?.stamp === stampOf(summary)) this.cases.set(id, { ...kept, title, date });
      known.delete(id);
    }
    void forgetChronicles([...known.keys()]);

    const wanted = summaries.filter(({ id }) => id === (only ?? id));
    const unread = wanted.filter(({ id }) => !this.cases.has(id));
    const unphased = reader ? wanted.filter(({ id }) => this.cases.get(id)?.readBy !== readers.phases) : [];
    const steps = [
      ...unread.map((summary) => ({ summary, reader: undefined })),
      ...unphased.map((summary) => ({ summary, reader })),
    ];
    const backlog: Backlog = { unread: unread.length, unphased: unphased.length, damaged: [] };
    for (const step of steps) {
      tell(backlog);
      const { id, title, date } = step.summary;
      const read = await this.read(id, readers, step.reader).catch(() => undefined);
      if (turn !== this.turn) return;
      backlog[step.reader ? 'unphased' : 'unread']--;
      if (!read) backlog.damaged = [...new Set([...backlog.damaged, title])];
      else {
        const chronicled = { ...read, id, stamp: stampOf(step.summary) };
        this.cases.set(id, { ...chronicled, title, date });
        await keepChronicle(chronicled);
      }
    }
    await tell(backlog);
  }

  private async read(id: string, readers: Readers, reader?: PhaseReader): Promise<Omit<Chronicled, 'id' | 'stamp'>> {
    const { sheet, isBlind } = await sheetOfStored(id, readers.tools);
    if (!reader) return { chronicle: chronicleOf(sheet) };
    const { outline, ...phased } = isBlind ? { ...sheet, outline: undefined } : await withPhases(sheet, reader);
    return {
      chronicle: chronicleOf(phased, outline?.flags),
      readBy: readers.phases,
      embeddings: outline && thinned(outline),
    };
  }
}
