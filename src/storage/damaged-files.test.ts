/** Label, case, backup and model files, each harmed in seeded ways. `TROCAR_LONG_TESTS` makes it 20 times as many. */
import 'fake-indexeddb/auto';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { beforeEach, expect, test } from 'vitest';
import { MAX_FRAMES, secondFrames, steadyTable } from '../case/frame-table';
import { Proposals } from '../case/proposals';
import { writeCaseFile } from '../formats/case-file';
import { caseFromFiles } from '../formats/convert';
import { readLabelFile } from '../formats/read';
import { readModel } from '../laptool/model-file';
import { readPhaseModel } from '../protoflow/model-file';
import { FRAMES, historyOf, steps } from '../testing/cases';
import { convert } from '../testing/convert';
import { damagedCopies } from '../testing/damage';
import { cataractFile, tripletTable } from '../testing/operations';
import { backUp, caseFileOf, restore, restoreCase } from './backup';
import { listCases, loadCase } from './cases';
import { database } from './database';
import { addModel, listModels } from './models';

const TIMES = process.env.TROCAR_LONG_TESTS ? 20 : 1;
const progress = { signal: new AbortController().signal, progressed() {} };
const bytesOf = (text) => new TextEncoder().encode(text);

const table = steadyTable(FRAMES, 25);
const CASE = {
  title: 'Case 1',
  recording: { fingerprint: 'kept', kind: 'file', width: 854, height: 480, duration: table.duration },
  table,
  document: historyOf(
    fc
      .sample(steps, { seed: 1, numRuns: 4 })
      .flat()
      .filter(({ kind }) => kind !== 'remove'),
  ).document,
  analyses: [{ model: 'model', ...new Proposals(table, ['Hook']).analysis }],
};
const PHASE_MODEL = readFileSync('models/phases.safetensors');
const TRIPLETS = tripletTable(1)
  .split('\n')
  .filter((_, row) => row % 20 === 0)
  .join('\n');

let kept: string;
async function startAfresh() {
  await Promise.all(database.tables.map((each) => each.clear()));
  kept = (await restoreCase(CASE)).summary.id;
}
beforeEach(startAfresh);

/** Each copy is taken, or refused in words. Afterwards the stored case is as it was, and all that was added is usable. */
async function survives(name, bytes, count, take, head?) {
  let refused = 0;
  for (const { harm, bytes: damaged } of damagedCopies(bytes, count * TIMES, name, head)) {
    await take(new File([damaged], name)).catch((error) => {
      refused++;
      expect
        .soft(error.message, harm)
        .not.toMatch(/Cannot read prop|NaN|is not (a function|iterable)|Invalid (typed )?array|no element/);
    });
    expect(await caseFileOf(kept), harm).toMatchObject(CASE);
    const cases = await listCases();
    for (const { id } of cases) {
      const stored = await loadCase(id);
      // The screen makes a list with an entry for each second.
      expect(stored.table.duration, harm).toBeLessThanOrEqual(MAX_FRAMES);
      expect(secondFrames(stored.table).length, harm).toBe(Math.ceil(stored.table.duration - 1e-6));
    }
    if (cases.length > 1) await startAfresh();
  }
  expect(refused).toBeGreaterThan(0);
}

/** As the start screen opens a label or case file. */
async function open(file) {
  const read = await readLabelFile(file, file.name);
  await restoreCase(read.whole ?? caseFromFiles([read], { fps: 25, wholePreset: true }).whole);
}

test.each(['csv', 'cholec80-tool', 'cholec80-phase', 'cvat', 'label-studio', 'eaf', 'vtt', 'cholect50'])(
  '6 damaged %s files',
  async (format) => survives(format, bytesOf(await convert([TRIPLETS], format)), 6, open),
);

test.each(['coco', 'cat-sg'])('6 damaged %s files', async (format) =>
  survives(format, bytesOf(await convert([cataractFile(1)], format)), 6, open),
);

test('6 damaged triplet tables', () => survives('triplets', bytesOf(TRIPLETS), 6, open));

test('24 damaged case files', () => survives('case', bytesOf(writeCaseFile(CASE)), 24, open, 200));

test('12 damaged backups', async () => {
  const facts = { title: 'Mine', about: 'Imported', target: 'phases' };
  const { id } = await addModel(new Blob([PHASE_MODEL.subarray(0, 4000)]), facts);
  const zip = new Uint8Array(await (await backUp(progress)).zip.arrayBuffer());
  await survives('backup.zip', zip, 12, async (file) => {
    const { faults } = await restore(file, progress);
    // A model that was harmed in the backup is not listed as if it were sound.
    const others = (await listModels()).filter((model) => model.id !== id);
    expect.soft(others).toEqual([]);
    if (faults.length > 0) throw new Error(faults.join(' '));
  });
});

test.each([
  ['starter', readModel],
  ['phases', readPhaseModel],
])('12 damaged %s models', (name, read) => {
  const bytes = readFileSync(`models/${name}.safetensors`);
  return survives(name, bytes, 12, read, Number(bytes.readBigUint64LE()));
});
