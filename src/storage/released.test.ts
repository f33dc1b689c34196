/** What a release has written, every later one must open. Change the readers, and never these files. */
import 'fake-indexeddb/auto';
import { openAsBlob, readFileSync } from 'node:fs';
import { gunzipSync, strFromU8, unzipSync } from 'fflate';
import { beforeAll, expect, test } from 'vitest';
import { steadyTable } from '../case/frame-table';
import { redo, undo } from '../case/history';
import { writeCaseFile } from '../formats/case-file';
import { readLabelFile } from '../formats/read';
import { readModel } from '../laptool/model-file';
import { forOthers, lessonText, readLessonFile } from '../lesson/file';
import { mediaOf } from '../lesson/lesson';
import { rightAnswer } from '../lesson/questions';
import { stepsOf } from '../lesson/steps';
import { journalDocument } from '../live/journal';
import { readPhaseModel } from '../protoflow/model-file';
import { phasesOf } from '../protoflow/training/material';
import { evaluatePhases, fittedOf, trainPhases } from '../protoflow/training/run';
import { readSafetensors } from '../tensor/safetensors';
import { useWasm } from '../tensor/wasm/kernels';
import { operationIn, tripletTable } from '../testing/operations';
import { caseFileOf } from './backup';
import { listCases, loadCase, loadIndex, neutralTitle } from './cases';
import { journalIds, loadEntries } from './journal';
import { listLessons } from './lessons';
import { prototypeNames, rememberedModel } from './models';
import { storedCheckpoint, storedJob } from './training';

const pathOf = (name) => `e2e/fixtures/released/0.1.0/${name}`;
const bytesOf = async (blob) => Buffer.from(await blob.arrayBuffer());
const CASE = JSON.parse(readFileSync(pathOf('case.trocar'), 'utf8'));

function revived(_, value) {
  const { $type, bytes, name = '', type, entries, word } = value ?? {};
  if (!$type) return value;
  if ($type === 'Map') return new Map(entries);
  if ($type === 'Word') return word === 'undefined' ? undefined : Number(word);
  const { buffer } = new Uint8Array(Buffer.from(bytes, 'base64'));
  return $type === 'Blob' ? new File([buffer], name, { type }) : new globalThis[$type](buffer);
}

const DUMP = JSON.parse(strFromU8(gunzipSync(readFileSync(pathOf('database.json.gz')))), revived);
const rowsOf = (store) => DUMP.stores.find(({ name }) => name === store).rows;

// At its own version, so that opening it runs every upgrade since.
beforeAll(async () => {
  const request = indexedDB.open('trocar', DUMP.version);
  request.onupgradeneeded = () => {
    for (const { name, keyPath, autoIncrement, indexes, rows } of DUMP.stores) {
      const store = request.result.createObjectStore(name, { keyPath, autoIncrement });
      for (const index of indexes) store.createIndex(index.name, index.keyPath);
      for (const row of rows) store.add(row);
    }
  };
  await new Promise((opened) => request.addEventListener('success', opened));
  request.result.close();
  await useWasm();
});

test('the case file opens with all that it holds', async () => {
  const { whole } = await readLabelFile(await openAsBlob(pathOf('case.trocar')), 'case.trocar');
  expect(whole).toMatchObject({ title: 'Case 1', recording: CASE.recording, document: CASE.document });
  expect(whole.table).toEqual(steadyTable(100, 25));
  expect(JSON.parse(writeCaseFile(whole)).analyses).toEqual(CASE.analyses);
  expect(whole.document.notes).toMatchObject([{ start: 25, text: 'A note, with <b> & 针' }]);
});

test('the lesson opens with all that it holds, and asks the same questions', async () => {
  const lesson = await readLessonFile(await openAsBlob(pathOf('lesson.trocar-lesson')), 'lesson');
  const entries = unzipSync(readFileSync(pathOf('lesson.trocar-lesson')));
  const { title, clips } = JSON.parse(strFromU8(entries['lesson.json']));
  expect(JSON.parse(lessonText(lesson))).toMatchObject({ title, clips });
  expect(mediaOf(lesson)).toHaveLength(4);
  for (const file of mediaOf(lesson)) expect((await bytesOf(file)).equals(entries[file.name])).toBe(true);
  expect(stepsOf(lesson).flatMap(({ asked }) => (asked ? `${asked.prompt} ${rightAnswer(asked)}` : []))).toEqual([
    'Which tools are in view? Grasper, Hook',
    'Is it drawn? Yes',
    'Point at the middle. The outlined place',
    'Which phase is this? Calot triangle dissection',
  ]);
});

test.each([
  ['trocar', readModel, gunzipSync(readFileSync(pathOf('tools.safetensors.gz')))],
  ['protoflow', readPhaseModel, readFileSync(pathOf('phases.safetensors'))],
])('the %s model file opens with its description and every weight', async (key, read, bytes) => {
  const { description, tensors } = await read(new Blob([bytes]));
  const stored = readSafetensors(new Uint8Array(bytes).buffer);
  const { format: _, ...described } = JSON.parse(stored.metadata[key]);
  expect(description).toMatchObject(described);
  const listed = (all) => [...all].map(([name, { shape, values }]) => [name, shape, values.reduce((a, b) => a + b)]);
  expect(listed(tensors)).toEqual(listed(stored.tensors));
});

test('the model of phases still knows them', async () => {
  const model = await readPhaseModel(await openAsBlob(pathOf('phases.safetensors')));
  const unseen = [await operationIn(tripletTable(4))];
  expect((await evaluatePhases(fittedOf(model), unseen, phasesOf(unseen))).offline.accuracy).toBeGreaterThan(0.8);
});

test("the database's cases open, with their edits to undo, their analysis and their index", async () => {
  expect(DUMP.stores.filter(({ rows }) => rows.length === 0)).toEqual([]);
  const [labelsOnly, drawn] = await listCases();
  expect([drawn, labelsOnly]).toMatchObject(rowsOf('cases'));
  expect(JSON.parse(writeCaseFile(await caseFileOf(drawn.id)))).toMatchObject({ ...CASE, version: expect.anything() });
  const { history } = await loadCase(drawn.id);
  const undone = history.edits.reduce(undo, history);
  expect([history.edits.length, undone.document]).toMatchObject([7, rowsOf('bodies')[0].base]);
  expect(history.edits.reduce(redo, undone).document).toMatchObject(CASE.document);
  expect((await loadCase(labelsOnly.id)).history.document).toMatchObject(rowsOf('bodies')[1].base);
  expect(await loadIndex(drawn.id)).toMatchObject(rowsOf('indexes')[0].index);
  expect(await neutralTitle()).toBe('Case 3');
});

test("the database's lesson, model, prototypes' names and interrupted recording open", async () => {
  const { lessons, faults } = await listLessons();
  const exported = await readLessonFile(await openAsBlob(pathOf('lesson.trocar-lesson')), 'lesson');
  expect([faults, lessons.map(({ lesson }) => lessonText(forOthers(lesson)))]).toEqual([[], [lessonText(exported)]]);
  expect(lessons[0].lesson.clips[0].origin).toMatchObject({ caseId: rowsOf('cases')[0].id, masks: [[0, 0, 0.4, 0.1]] });
  const contents = (lesson) => Promise.all(mediaOf(lesson).map(async (file) => (await bytesOf(file)).toString('hex')));
  expect(await contents(lessons[0].lesson)).toEqual(await contents(exported));

  const { id, title, file } = await rememberedModel('phases');
  expect([title, await prototypeNames(id)]).toEqual(['Made-up phases', { 0: 'Entering' }]);
  expect((await bytesOf(file)).equals(readFileSync(pathOf('phases.safetensors')))).toBe(true);

  const entries = await loadEntries((await journalIds())[0]);
  expect(entries).toMatchObject(rowsOf('journal').flatMap((row) => row.entries));
  expect(journalDocument(entries, steadyTable(50, 25)).lanes).toMatchObject({ 'first/Hook': [{ start: 4, end: 50 }] });
});

test("the database's unfinished training goes on from its checkpoint", async () => {
  const [{ model, cases, settings }, from] = [await storedJob(), await storedCheckpoint('pretraining')];
  const steps = from.losses.length + 2;
  const seen = [];
  const coach = (stage) =>
    stage === 'pretraining' ? { from, stepped: (losses) => seen.push([...losses]) } : { stepped() {} };
  await trainPhases(
    await readPhaseModel(model),
    cases,
    { ...settings, steps },
    { coach, progressed() {}, breathe() {} },
    '',
  );
  expect(seen.map(({ length }) => length)).toEqual([steps - 1, steps]);
  expect(seen[0].slice(0, -1)).toEqual(rowsOf('training')[0].value.losses);
});
