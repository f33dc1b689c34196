import { type UnzipFileInfo, unzipSync } from 'fflate';
import { z } from 'zod';
import { messageOf } from '../case/errors';
import { splicesBetween } from '../case/history';
import { type CaseFile, writeCaseFile } from '../formats/case-file';
import { checkSize, readLabelFile } from '../formats/read';
import { ZipWriter } from '../formats/zip';
import { withCaseIds } from '../lesson/edits';
import { LESSON_ENDING, MAX_LESSON_BYTES, readLessonFile, writeLessonFile } from '../lesson/file';
import { bytesOf, titleOfLesson } from '../lesson/lesson';
import { sha256 } from '../video/fingerprint';
import { storageFault } from './autosave';
import { addCase, casesOfRecording, listCases, loadAnalyses, loadCase, newCase } from './cases';
import { type CaseSummary, storedModelSchema } from './database';
import { listLessons, restoreLesson } from './lessons';
import { addModel, allPrototypeNames, listModels, namesSchema, prototypeNames, savePrototypeNames } from './models';

const MODEL_ENDING = '.safetensors';
// A backup is read whole, and a browser gives 2 GB at most.
const MAX_LESSONS_BYTES = 1.2e9;
const DATES_FILE = 'dates.json';
const NAMES_FILE = 'prototype-names.json';

export async function caseFileOf(id: string): Promise<CaseFile> {
  const { summary, table, history } = await loadCase(id);
  return {
    title: summary.title,
    recording: summary.recording,
    table,
    document: history.document,
    analyses: await loadAnalyses(id),
  };
}

const titlesInUse = async (): Promise<Set<string>> => new Set((await listCases()).map(({ title }) => title));

/** Gives the case's entry, and whether it is new. It never replaces a case: one that differs is added beside it.
 * `titles` are the library's, which it keeps up to date. */
export async function restoreCase(
  { title, recording, table, document, analyses }: CaseFile,
  titles?: Set<string>,
  date?: number,
): Promise<{ summary: CaseSummary; isNew: boolean }> {
  const siblings = await casesOfRecording(recording.fingerprint);
  for (const summary of siblings) {
    // Cases with no recording are all siblings, and most are told apart without reading them.
    if (summary.recording.duration !== recording.duration) continue;
    const stored = await loadCase(summary.id).catch(() => undefined);
    if (stored && splicesBetween(stored.history.document, document).length === 0) return { summary, isNew: false };
  }
  const isTaken = (titles ?? (await titlesInUse())).has(title);
  const made = newCase(isTaken ? `${title} (restored)` : title, recording, table, document);
  // Dated before its siblings, so that opening the recording still leads to the case being worked on.
  made.summary.openedAt = Math.min(made.summary.openedAt, ...siblings.map(({ openedAt }) => openedAt - 1));
  if (date !== undefined) made.summary.date = date;
  await addCase(made, analyses);
  titles?.add(made.summary.title);
  return { summary: made.summary, isNew: true };
}

export interface Progress {
  signal: AbortSignal;
  progressed(share: number): void;
}

/** A zip of every case's file, model and lesson, made one at a time. A damaged case is named in `faults`, and the rest go on. */
export async function backUp({ signal, progressed }: Progress): Promise<{ zip: Blob; faults: string[] }> {
  const summaries = await listCases();
  const zip = new ZipWriter();
  const faults: string[] = [];
  for (const [index, { id }] of summaries.entries()) {
    signal.throwIfAborted();
    await caseFileOf(id).then(
      (file) => zip.addText(`${id}.trocar`, writeCaseFile(file)),
      (error: unknown) => faults.push(messageOf(error)),
    );
    progressed((index + 1) / summaries.length);
  }
  zip.addText(DATES_FILE, JSON.stringify(Object.fromEntries(summaries.map(({ id, date }) => [id, date]))));
  for (const { id, file, ...facts } of await listModels()) {
    zip.addText(`models/${id}.json`, JSON.stringify(facts));
    zip.addBytes(`models/${id}${MODEL_ENDING}`, new Uint8Array(await file.arrayBuffer()));
  }
  const names = await allPrototypeNames();
  if (Object.keys(names).length > 0) zip.addText(NAMES_FILE, JSON.stringify(names));
  const { lessons, faults: unread } = await listLessons();
  faults.push(...unread);
  let bytes = 0;
  for (const { id, lesson } of lessons) {
    signal.throwIfAborted();
    bytes += bytesOf(lesson);
    if (bytes > MAX_LESSONS_BYTES)
      faults.push(`The lesson "${titleOfLesson(lesson)}" does not fit in one backup. Export it from Teach.`);
    else
      zip.addBytes(
        `lessons/${id}${LESSON_ENDING}`,
        new Uint8Array(await (await writeLessonFile(lesson)).arrayBuffer()),
      );
  }
  return { zip: zip.finish(), faults };
}

export async function restore(
  backup: File,
  { signal, progressed }: Progress,
): Promise<{ added: number; present: number; models: number; lessons?: number; faults: string[] }> {
  const bytes = new Uint8Array(await backup.arrayBuffer());
  const names: string[] = [];
  try {
    unzipSync(bytes, {
      filter: ({ name }) =>
        (name === NAMES_FILE || ['.trocar', MODEL_ENDING, LESSON_ENDING].some((ending) => name.endsWith(ending))) &&
        !name.startsWith('__MACOSX') &&
        names.push(name) < 0,
    });
  } catch (cause) {
    throw new Error(`${backup.name} is cut off, or is not a zip file.`, { cause });
  }
  if (names.length === 0)
    throw new Error(
      `${backup.name} is not a Trocar backup: it has no case in it. Unzip label files before opening them.`,
    );

  const take = (wanted: string): Blob => {
    const isWanted = ({ name, originalSize }: UnzipFileInfo): boolean => {
      if (name === wanted && !(name.endsWith(LESSON_ENDING) && originalSize <= MAX_LESSON_BYTES))
        checkSize(originalSize, name);
      return name === wanted;
    };
    return new Blob([unzipSync(bytes, { filter: isWanted })[wanted] ?? '']);
  };
  const titles = await titlesInUse();
  const outcome: Awaited<ReturnType<typeof restore>> = { added: 0, present: 0, models: 0, faults: [] };
  const readDates = async (): Promise<Record<string, number>> =>
    z.record(z.string(), z.number()).parse(JSON.parse((await take(DATES_FILE).text()) || '{}'));
  const dates = await readDates().catch((): Record<string, number> => {
    outcome.faults.push("The cases' dates are damaged in this backup, and were left out.");
    return {};
  });
  // A restored case has a new id, which its lessons' clips must learn. They come after the cases.
  const newIds = new Map<string, string>();
  for (const [index, wanted] of names.entries()) {
    signal.throwIfAborted();
    try {
      if (wanted === NAMES_FILE) {
        const restored = z.record(z.string(), namesSchema).parse(JSON.parse(await take(wanted).text()));
        for (const [model, given] of Object.entries(restored))
          await savePrototypeNames(model, { ...given, ...(await prototypeNames(model)) });
      } else if (wanted.endsWith(LESSON_ENDING)) {
        await restoreLesson(withCaseIds(await readLessonFile(take(wanted), wanted), newIds));
        outcome.lessons = (outcome.lessons ?? 0) + 1;
      } else if (wanted.endsWith(MODEL_ENDING)) {
        const facts = storedModelSchema
          .pick({ title: true, about: true, target: true })
          .safeParse(JSON.parse((await take(wanted.replace(MODEL_ENDING, '.json')).text()) || '{}'));
        const file = take(wanted);
        // A model is named by its hash, and nothing else would notice a changed weight.
        if (!wanted.endsWith((await sha256(file)) + MODEL_ENDING))
          throw new Error(`The model "${facts.data?.title ?? wanted}" is damaged in this backup, and was left out.`);
        await addModel(file, facts.data ?? { title: 'Restored model', about: 'Restored', target: 'tools' });
        outcome.models++;
      } else {
        const { whole } = await readLabelFile(take(wanted), wanted);
        if (!whole) throw new Error(`${wanted} is not a case file.`);
        const id = wanted.replace(/\.trocar$/, '');
        const { summary, isNew } = await restoreCase(whole, titles, Object.hasOwn(dates, id) ? dates[id] : undefined);
        newIds.set(id, summary.id);
        outcome[isNew ? 'added' : 'present']++;
      }
    } catch (error) {
      outcome.faults.push(storageFault(error));
    }
    progressed((index + 1) / names.length);
  }
  return outcome;
}
