import Dexie, { type Table } from 'dexie';
import { z } from 'zod';
import { documentSchema, recordingSchema } from '../formats/schemas';

const count = z.int().nonnegative();

/** Small, so that the library can list every case at once. */
export const summarySchema = z.object({
  id: z.string(),
  title: z.string(),
  recording: recordingSchema,
  /** Goes up with each save. A writer that has missed one is refused. */
  revision: count,
  /** How many of its edits are in force. */
  done: count,
  reviewed: z.number(),
  /** The text of its notes, for searching. */
  words: z.string(),
  openedAt: z.number(),
  /** The earlier of its recording's file's date and when it was added. It is in a backup, and in nothing else that is exported. */
  date: z.number().optional(),
  /** When an analysis of it was last saved. */
  analysedAt: z.number().optional(),
  place: z.object({ frame: count, screen: z.enum(['review', 'annotate']), set: z.string() }).optional(),
  thumbnail: z.instanceof(Blob).optional(),
  /** Of its files, or its folder. They can name the patient, so they are in nothing that is exported. */
  fileNames: z.array(z.string()).optional(),
  /** A way back to each of those. */
  handles: z.array(z.custom<FileSystemFileHandle | FileSystemDirectoryHandle>()).optional(),
  /** Its recording came from a live source, and is in the browser's storage under the case's id. */
  isRecordedHere: z.boolean().optional(),
});

/** Written once. The document is `base` with the edits replayed. */
export const bodySchema = z.object({ id: z.string(), times: z.instanceof(Float64Array), base: documentSchema });

// What the splices hold is checked after the replay, as part of the document.
const items = z.custom<object[]>(Array.isArray);
export const editSchema = z.object({
  caseId: z.string(),
  index: count,
  title: z.string(),
  time: z.number(),
  splices: z.array(z.object({ list: z.string(), index: count, removed: items, added: items })),
});

export const analysisSchema = z.object({
  caseId: z.string(),
  model: z.string(),
  savedAt: z.number(),
  analysed: z.instanceof(Uint8Array),
  unfamiliar: count,
  tools: z.array(z.object({ name: z.string(), scores: z.instanceof(Float32Array), present: z.instanceof(Uint8Array) })),
});

/** A model that was trained here or imported. Its id is its file's hash. */
export const storedModelSchema = z.object({
  id: z.string(),
  title: z.string(),
  target: z.enum(['tools', 'phases']).default('tools'),
  /** Where it came from. */
  about: z.string(),
  addedAt: z.number(),
  file: z.instanceof(Blob),
});

export type StoredModel = z.infer<typeof storedModelSchema>;
export type CaseSummary = z.infer<typeof summarySchema>;

interface Tables {
  cases: Table<CaseSummary, string>;
  bodies: Table<{ id: string; times: Float64Array; base: unknown }, string>;
  indexes: Table<{ id: string; index: unknown }, string>;
  edits: Table<z.infer<typeof editSchema>, [string, number]>;
  analyses: Table<{ caseId: string; model: string; savedAt: number }, [string, string]>;
  models: Table<StoredModel, string>;
  settings: Table<{ name: string; value: unknown }, string>;
  /** The one unfinished training: its job, and each stage's latest checkpoint. */
  training: Table<{ name: string; value: unknown }, string>;
  journal: Table<{ caseId: string; entries: readonly unknown[] }, number>;
  /** A lesson's text, which names its media. They are apart, so that an edit does not write them again. */
  lessons: Table<{ id: string; text: string; savedAt: number }, string>;
  media: Table<{ lessonId: string; name: string; file: File }, [string, string]>;
}

// "strict" has a transaction reach the disk before it completes, so "Saved" survives a power cut.
export const database = new Dexie('trocar', { chromeTransactionDurability: 'strict' }) as Dexie & Tables;

database.version(4).stores({
  cases: 'id, recording.fingerprint',
  bodies: 'id',
  indexes: 'id',
  edits: '[caseId+index]',
  analyses: '[caseId+model]',
  models: 'id',
  settings: 'name',
  training: 'name',
  journal: '++, caseId',
  lessons: 'id',
  media: '[lessonId+name], lessonId',
});
