import 'fake-indexeddb/auto';
import fc from 'fast-check';
import { beforeEach, expect, test } from 'vitest';
import { newDocument } from '../case/document';
import { steadyTable } from '../case/frame-table';
import { record, redo, undo } from '../case/history';
import { Proposals } from '../case/proposals';
import { FRAMES, steps, takeStep } from '../testing/cases';
import { Autosave } from './autosave';
import { backUp, caseFileOf, restore } from './backup';
import {
  addCase,
  deleteCase,
  listCases,
  loadAnalyses,
  loadCase,
  neutralTitle,
  newCase,
  retimeCase,
  saveAnalysis,
} from './cases';
import { database } from './database';

const table = steadyTable(FRAMES, 25);
const fresh = (title = 'Case') =>
  newCase(
    title,
    { fingerprint: title, kind: 'file', width: 2, height: 2, duration: table.duration },
    table,
    newDocument(),
  );
const painted = (history, start) =>
  record(history, 'Paint', takeStep(history.document, { kind: 'paint', pick: 0, span: { start, end: start + 5 } }));
const progress = { signal: new AbortController().signal, progressed() {} };

beforeEach(() => Promise.all(database.tables.map((each) => each.clear())));

test('whatever is edited, undone and redone, and however saves overlap, the stored history is the same', () =>
  fc.assert(
    fc.asyncProperty(steps, async (taken) => {
      const opened = fresh();
      const autosave = new Autosave(opened, true, () => {});
      let { history } = opened;
      for (const step of taken) {
        history =
          [undo, undo, redo][step.pick % 8]?.(history) ?? record(history, step.kind, takeStep(history.document, step));
        const saving = autosave.save(history);
        if (step.pick % 3 === 0) await saving;
      }
      expect(await autosave.save()).toBe(true);
      expect((await loadCase(opened.summary.id)).history).toMatchObject(history);
    }),
    { seed: 1, numRuns: 30 },
  ));

test('a writer that has missed a save is refused', async () => {
  const opened = fresh();
  await addCase(opened);
  const told = [];
  const [first, second] = [
    new Autosave(opened, false, () => {}),
    new Autosave(opened, false, (status) => told.push(status)),
  ];
  const kept = painted(opened.history, 0);
  expect([await first.save(kept), await second.save(painted(opened.history, 50))]).toEqual([true, false]);
  expect(told.at(-1)).toEqual({ state: 'failed', reason: 'This case was changed in another tab.' });
  expect((await loadCase(opened.summary.id)).history.document).toEqual(kept.document);
});

test('a backup restores every case, and never replaces one', async () => {
  const cases = ['One', 'Two', 'Three'].map(fresh);
  for (const each of cases) await new Autosave(each, true, () => {}).save(painted(each.history, 10));
  const [one, two] = await Promise.all(cases.map(({ summary }) => caseFileOf(summary.id)));
  const backup = new File([(await backUp(progress)).zip], 'backup.zip');

  await deleteCase(cases[0].summary.id);
  const second = await loadCase(cases[1].summary.id);
  await new Autosave(second, false, () => {}).save(painted(second.history, 90));
  expect(await restore(backup, progress)).toEqual({ added: 2, present: 1, models: 0, faults: [] });
  const files = await Promise.all((await listCases()).map(({ id }) => caseFileOf(id)));
  expect(files.map(({ title }) => title).sort()).toEqual(['One', 'Three', 'Two', 'Two (restored)']);
  expect(files).toEqual(expect.arrayContaining([one, { ...two, title: 'Two (restored)' }]));
  await expect(restore(new File([backup.slice(0, 500)], 'half.zip'), progress)).rejects.toThrow('cut off');
});

test('a damaged case is named and left as it is, and the backup goes on without it', async () => {
  const [damaged, sound] = ['Damaged', 'Sound'].map(fresh);
  for (const each of [damaged, sound]) await new Autosave(each, true, () => {}).save(painted(each.history, 10));
  await database.edits.delete([damaged.summary.id, 0]);
  await expect(loadCase(damaged.summary.id)).rejects.toThrow('"Damaged" is damaged');
  expect((await backUp(progress)).faults).toHaveLength(1);
  expect(await listCases()).toHaveLength(2);
});

test('a neutral title is not given twice, even after its case is deleted', async () => {
  const first = fresh(await neutralTitle());
  await addCase(first);
  await deleteCase(first.summary.id);
  expect([first.summary.title, await neutralTitle()]).toEqual(['Case 1', 'Case 2']);
  await addCase(fresh('Case 7 (restored)'));
  expect(await neutralTitle()).toBe('Case 8');
});

test('a case with a new timeline takes nothing from a tab that has the old one', async () => {
  const opened = fresh();
  const { analysis } = new Proposals(table, ['Hook']);
  await addCase(opened, [{ model: 'before', ...analysis }]);
  const { document } = painted(opened.history, 10);
  const id = await retimeCase({ summary: opened.summary, table }, document);
  await saveAnalysis(opened.summary.id, 'after', analysis);
  expect(await new Autosave(opened, false, () => {}).save(painted(opened.history, 90))).toBe(false);
  await expect(retimeCase({ summary: opened.summary, table }, newDocument())).rejects.toThrow('another tab');
  expect(await listCases()).toMatchObject([{ id, title: 'Case' }]);
  expect(await caseFileOf(id)).toMatchObject({ document, analyses: [] });
  expect(await loadAnalyses(opened.summary.id)).toEqual([]);
});
