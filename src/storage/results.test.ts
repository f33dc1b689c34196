import 'fake-indexeddb/auto';
import fc from 'fast-check';
import { beforeEach, expect, test } from 'vitest';
import { newDocument } from '../case/document';
import { steadyTable } from '../case/frame-table';
import { Proposals } from '../case/proposals';
import { libraryField, readResult } from '../formats/result-file';
import { damagedCopies } from '../testing/damage';
import { addCase, listCases, loadAnalyses, loadCase, newCase } from './cases';
import { database } from './database';
import { storeResult } from './results';

beforeEach(() => Promise.all(database.tables.map((table) => table.clear())));

function resultOf(frames, rate, model = 'starter') {
  const table = steadyTable(frames, rate);
  const proposals = new Proposals(table, ['Hook']);
  for (const slot of proposals.grid.frames.keys())
    proposals.add({ slot, scores: [(slot % 4) / 4], present: [slot % 4 > 1] });
  const recording = { fingerprint: 'abc', kind: 'images', width: 8, height: 8, duration: table.duration };
  return { recording, table, analysis: { ...proposals.analysis, model } };
}

const textOf = (library) => `${JSON.stringify({ frame: 0, library })}\n{"frame":25}\n`;
const read = (text) => readResult(new Blob([text]), 'a.jsonl');

test('a result is read back as it was written', () =>
  fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 400 }), fc.constantFrom(0.25, 7, 25, 29.97), async (frames, rate) => {
      const result = resultOf(frames, rate);
      expect(await read(textOf(libraryField(result)))).toEqual(result);
    }),
    { seed: 1, numRuns: 40 },
  ));

test('a damaged result is refused by name, or still covers its recording', async () => {
  const bytes = new TextEncoder().encode(textOf(libraryField(resultOf(100, 25))));
  for (const { harm, bytes: damaged } of damagedCopies(bytes, 300, 'results')) {
    const outcome = await read(damaged).catch((error) => error);
    if (outcome instanceof Error) expect(outcome.message, harm).toMatch(/^a\.jsonl cannot be imported\. /);
    else expect(Proposals.stored(outcome.table, outcome.analysis).share, harm).toBe(1);
  }
});

test('what is no result of a recording says what it is', async () => {
  await expect(read('{"file":"a.mp4","frame":0}')).rejects.toThrow('It was printed');
  await expect(read('{"image":0,"frame":0}')).rejects.toThrow('unrelated stills');
  await expect(read('')).rejects.toThrow('cut off');
  await expect(read('null')).rejects.toThrow('not a result');
  await expect(read(textOf({ ...libraryField(resultOf(9, 1)), version: 99 }))).rejects.toThrow('newer Trocar');
});

test('a result leaves a case and its labels as they are, and is refused at another rate', async () => {
  const result = resultOf(50, 25);
  const document = { ...newDocument(), notes: [{ id: 'n', start: 0, end: 1, text: 'Mine' }] };
  const made = newCase('Mine', result.recording, result.table, document);
  await addCase(made);
  for (const each of [result, result, resultOf(50, 25, 'other')]) expect(await storeResult(each, 'a')).toBe(false);
  await expect(storeResult(resultOf(50, 5, 'slower'), 'a')).rejects.toThrow('a does not fit "Mine"');
  expect(await listCases()).toHaveLength(1);
  expect((await loadCase(made.summary.id)).history.document).toEqual(document);
  expect((await loadAnalyses(made.summary.id)).map(({ model }) => model).sort()).toEqual(['other', 'starter']);
});
