import Dexie from 'dexie';
import { z } from 'zod';
import { type CaseDocument, reviewedShare } from '../case/document';
import type { FrameTable } from '../case/frame-table';
import { type History, replay } from '../case/history';
import type { Analysis } from '../case/proposals';
import type { CaseFile } from '../formats/case-file';
import { documentSchema, faultOf, type RecordingFacts } from '../formats/schemas';
import { type SourceIndex, sourceIndexSchema } from '../video/source-index';
import { analysisSchema, bodySchema, type CaseSummary, database, editSchema, summarySchema } from './database';

export interface StoredCase {
  summary: CaseSummary;
  table: FrameTable;
  history: History;
}

const { cases, bodies, indexes, edits, analyses, settings } = database;
const ALL = [cases, bodies, indexes, edits, analyses, settings];
const LAST_NUMBER = 'last case number';

export const editsFrom = (id: string, index: number): ReturnType<typeof edits.filter> =>
  edits.where('[caseId+index]').between([id, index], [id, Infinity]);

const analysesOf = (id: string): ReturnType<typeof analyses.filter> =>
  analyses.where('[caseId+model]').between([id, ''], [id, Dexie.maxKey]);

/** What the library shows of a document. A case is as far along as its furthest label set. */
export function digestOf(document: CaseDocument, table: FrameTable): Pick<CaseSummary, 'reviewed' | 'words'> {
  return {
    reviewed: Math.max(...document.sets.map(({ id }) => reviewedShare(document, id, table.times.length))),
    words: document.notes.map(({ text }) => text).join('\n'),
  };
}

export function newCase(
  title: string,
  recording: RecordingFacts,
  table: FrameTable,
  document: CaseDocument,
): StoredCase {
  const summary = {
    id: crypto.randomUUID(),
    title,
    recording,
    revision: 0,
    done: 0,
    openedAt: Date.now(),
    date: Date.now(),
    ...digestOf(document, table),
  };
  return { summary, table, history: { document, edits: [], done: 0 } };
}

const lastNumber = async (): Promise<number> => z.int().safeParse((await settings.get(LAST_NUMBER))?.value).data ?? 0;

/** Stores a case from `newCase`. */
export function addCase({ summary, table, history }: StoredCase, analysed: CaseFile['analyses'] = []): Promise<void> {
  return database.transaction('rw', ALL, async () => {
    await cases.add(summary);
    const number = Number(/^Case (\d{1,6})\b/.exec(summary.title)?.[1]);
    if (number > (await lastNumber())) await settings.put({ name: LAST_NUMBER, value: number });
    await bodies.add({ id: summary.id, times: table.times, base: history.document });
    await analyses.bulkAdd(analysed.map((analysis, order) => ({ ...analysis, caseId: summary.id, savedAt: order })));
  });
}

const latestFirst = (summaries: CaseSummary[]): CaseSummary[] =>
  z
    .array(summarySchema)
    .parse(summaries)
    .sort((a, b) => b.openedAt - a.openedAt);

export async function listCases(): Promise<CaseSummary[]> {
  return latestFirst(await cases.toArray());
}

/**
 * Recorders put patients' names in file names, so a case is never named after its file. No number is given twice, or an
 * export of a deleted case could be taken for a later patient's.
 */
export async function neutralTitle(): Promise<string> {
  // If storage cannot be read, the case's first save says so.
  return `Case ${(await lastNumber().catch(() => 0)) + 1}`;
}

export async function casesOfRecording(fingerprint: string): Promise<CaseSummary[]> {
  return latestFirst(await cases.where('recording.fingerprint').equals(fingerprint).toArray());
}

export async function loadCase(id: string): Promise<StoredCase> {
  const [found, body, steps] = await database.transaction('r', ALL, () =>
    Promise.all([cases.get(id), bodies.get(id), editsFrom(id, 0).toArray()]),
  );
  if (!found) throw new Error('That case was deleted or rearranged in another tab. Go to the library.');
  try {
    const summary = summarySchema.parse(found);
    const { times, base } = bodySchema.parse(body);
    const history = replay(base, z.array(editSchema).min(summary.done).parse(steps), summary.done);
    documentSchema.parse(history.document);
    return { summary, table: { times, duration: summary.recording.duration }, history };
  } catch (cause) {
    const fault = cause instanceof z.ZodError ? `: ${faultOf(cause)}` : '';
    throw new Error(
      `The stored case "${found.title}" is damaged${fault}. It was left as it is; restore it from a backup.`,
      { cause },
    );
  }
}

/** For what is not a label, and so needs no revision. */
export async function updateCase(
  id: string,
  change: Partial<Pick<CaseSummary, 'title' | 'date' | 'openedAt' | 'place' | 'thumbnail' | 'fileNames' | 'handles'>>,
): Promise<void> {
  await cases.update(id, change);
}

export function deleteCase(id: string): Promise<unknown> {
  return database.transaction('rw', ALL, () =>
    Promise.all([
      cases.delete(id),
      bodies.delete(id),
      indexes.delete(id),
      editsFrom(id, 0).delete(),
      analysesOf(id).delete(),
    ]),
  );
}

export function saveAnalysis(caseId: string, model: string, analysis: Analysis): Promise<void> {
  return database.transaction('rw', cases, analyses, async () => {
    const savedAt = Date.now();
    if (await cases.update(caseId, { analysedAt: savedAt }))
      await analyses.put({ ...analysis, caseId, model, savedAt });
  });
}

export async function saveIndex(id: string, index: SourceIndex): Promise<void> {
  await indexes.put({ id, index });
}

export async function loadIndex(id: string): Promise<SourceIndex | undefined> {
  return sourceIndexSchema.safeParse((await indexes.get(id))?.index).data;
}

/** Oldest first. A damaged one is passed over, since it can be made again. */
export async function loadAnalyses(id: string): Promise<CaseFile['analyses']> {
  return (await analysesOf(id).sortBy('savedAt')).flatMap((stored) => analysisSchema.safeParse(stored).data ?? []);
}

/**
 * Gives a case another timeline, with `document` as its labels on that one. What counted in the old frames goes: the undo
 * steps, and the caches. It gets a new id, which this gives, so that no tab with the old frames open can write to it.
 */
export function retimeCase({ summary, table }: Omit<StoredCase, 'history'>, document: CaseDocument): Promise<string> {
  const { id, revision } = summary;
  const made = newCase(summary.title, summary.recording, table, documentSchema.parse(document));
  return database.transaction('rw', ALL, async () => {
    if ((await cases.get(id))?.revision !== revision) throw new Error('This case was changed in another tab.');
    await deleteCase(id);
    await addCase({ ...made, summary: { ...summary, ...made.summary, date: summary.date } });
    return made.summary.id;
  });
}
