import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { newDocument } from '../case/document';
import { changeLabel } from '../case/document-edits';
import { CHOLECYSTECTOMY_TOOLS, PRESETS } from '../case/presets';
import { Proposals } from '../case/proposals';
import { DATA_FOLDER } from '../cli/places';
import { caseFromFiles } from '../formats/convert';
import { readLabelFile } from '../formats/read';
import { FRAMES, historyOf, steps } from '../testing/cases';
import { documentWith, sheetOfDocument, WHOLE_OPERATION } from '../testing/chronicles';
import { chronicleOf } from './chronicle';
import { writeFigures } from './figure-words';
import { figuresOf } from './figures';
import { keyMomentsOf, safetyMoments } from './moments';
import { peerOf, trendOf } from './peers';
import { rankingOf } from './standing';

const chronicleWith = (spans, reviewed = 1000, frames = 1000, rate = 1) =>
  chronicleOf(sheetOfDocument(documentWith(spans, reviewed), frames, rate));
const by = (figures, field) => Object.fromEntries(figures.map((figure) => [figure.key, figure[field]]));

function proposing(sheet, isPresent) {
  const proposals = new Proposals(sheet.table, CHOLECYSTECTOMY_TOOLS);
  for (const [slot, frame] of proposals.grid.frames.entries())
    proposals.add({ slot, scores: [], present: CHOLECYSTECTOMY_TOOLS.map((tool) => isPresent(tool, frame)) });
  return chronicleOf({ ...sheet, proposals });
}

test('the figures of an operation are those counted by hand', () => {
  expect(by(figuresOf(chronicleWith(WHOLE_OPERATION)), 'value')).toMatchObject({
    length: 1000,
    'no tool': 20,
    // Hook to clipper, to scissors, to hook, to bag. The hook's own return is none, nor is a clipper beside it.
    changes: 4,
    'phase/ClippingCutting': 100,
    'phase/CleaningCoagulation': 0,
    'time/Grasper': 845,
    'uses/Grasper': 1,
    'uses/Hook': 3,
    'in phase/Clipper/ClippingCutting': 40,
    'in phase/Clipper/GallbladderDissection': 10,
  });
});

test('each figure says what it rests on, and unknown time is never counted as time with no tool', () => {
  const sheet = sheetOfDocument(documentWith({ Hook: [[0, 100]] }, 400), 1000);
  const alone = figuresOf(chronicleOf(sheet));
  expect(alone.find(({ key }) => key === 'no tool')).toMatchObject({
    value: 300,
    basis: 'reviewed',
    isIncomplete: true,
  });
  expect(alone.some(({ measure }) => measure === 'phase')).toBe(false);
  const hooked = (tool) => tool === 'Hook';
  expect(figuresOf(proposing(sheet, hooked)).find(({ key }) => key === 'time/Hook')).toMatchObject({
    value: 700,
    basis: 'mixed',
    isIncomplete: false,
  });
  expect(by(figuresOf(proposing(sheetOfDocument(newDocument(), 1000), hooked)), 'basis')['time/Hook']).toBe('proposed');
});

test('only a whole cholecystectomy gets percentiles', () => {
  const ranked = (chronicle) =>
    rankingOf(chronicle)
      .figures.filter(({ cholec80 }) => cholec80)
      .map(({ measure }) => measure);
  expect(ranked(chronicleWith(WHOLE_OPERATION))).toHaveLength(73);
  const { Preparation, GallbladderRetraction, ...middle } = WHOLE_OPERATION;
  const partial = {
    'has no preparation': chronicleWith({ ...WHOLE_OPERATION, Preparation: [], CalotTriangleDissection: [[0, 400]] }),
    'has no gallbladder retraction': chronicleWith({ ...middle, Preparation, GallbladderPackaging: [[800, 1000]] }),
    'not known from start to end': chronicleWith(WHOLE_OPERATION, 2000, 2000),
    'too short': chronicleWith(WHOLE_OPERATION, 1000, 1000, 25),
    'not labelled as a cholecystectomy': chronicleOf(sheetOfDocument(newDocument(PRESETS.Cataract.labels), 1000)),
  };
  for (const [reason, chronicle] of Object.entries(partial)) {
    expect(rankingOf(chronicle).unranked).toContain(reason);
    expect(ranked(chronicle)).toEqual([]);
  }
  expect(new Set(ranked(chronicleWith(WHOLE_OPERATION, 500)))).toEqual(new Set(['length', 'phase']));
});

test('a short preparation that is only proposed leaves the start in doubt', () => {
  const proposedFor = (end) => {
    const sheet = sheetOfDocument(
      documentWith({ ...WHOLE_OPERATION, Preparation: [], CalotTriangleDissection: [[end, 400]] }, 1000),
      1000,
    );
    return rankingOf(
      chronicleOf({ ...sheet, proposedPhases: [{ start: 0, end, value: 'Preparation', origin: 'accepted' }] }),
    );
  };
  expect(proposedFor(50)).toMatchObject({ isStartInDoubt: true, unranked: expect.stringContaining('may start late') });
  expect(proposedFor(60).unranked).toBeUndefined();
});

test("a figure's trend has the library's whole operations by date, and the median of the others", () => {
  const peer = (id, date, spans) =>
    peerOf({ id, title: id, date }, rankingOf(chronicleWith({ ...WHOLE_OPERATION, ...spans })));
  const [own, ...others] = [
    peer('own', 2, {}),
    peer('late', 3, { Scissors: [[0, 50]] }),
    peer('early', 1, { Scissors: [] }),
  ];
  const { points, median } = trendOf('time/Scissors', own, [own, ...others]);
  expect(points.map(({ id, value }) => `${id} ${value}`)).toEqual(['early 0', 'own 20', 'late 50']);
  expect(median).toBe(25);
  expect(peer('part', 4, { Preparation: [] })).toBeUndefined();
});

test("a flicker of the model's is no key moment, but a person's single frame is", () => {
  const flickering = (tool, frame) => tool === 'Clipper' && ((frame >= 100 && frame < 110) || frame >= 1500);
  const proposed = proposing(sheetOfDocument(newDocument(), 2000, 25), flickering);
  expect(keyMomentsOf(proposed)).toMatchObject([{ time: 60, title: 'Clipper first seen', basis: 'proposed' }]);
  expect(safetyMoments(proposed).times).toEqual([15, 30, 40, 48, 54, 58]);
  const decided = proposing(sheetOfDocument(documentWith({ Clipper: [[250, 251]] }, 0), 2000, 25), flickering);
  expect(keyMomentsOf(decided)).toMatchObject([{ time: 10, basis: 'reviewed' }]);
  expect(safetyMoments(decided).times).toEqual([4, 8]);
});

test('after any edits, times are counts of frames', () =>
  fc.assert(
    fc.property(steps, (taken) => {
      const sheet = sheetOfDocument(historyOf(taken).document, FRAMES);
      const has = (label, frame) =>
        !label ||
        (sheet.lanes[label.kind === 'phase' ? '#phase' : label.id] ?? []).some(
          ({ start, end, value }) => start <= frame && frame < end && value === label.id,
        );
      for (const { measure, tool, phase, value } of figuresOf(chronicleOf(sheet)))
        if (['time', 'phase', 'in phase'].includes(measure))
          expect(value).toBe(
            [...sheet.table.times.keys()].filter((frame) => has(tool, frame) && has(phase, frame)).length,
          );
    }),
    { seed: 1, numRuns: 40 },
  ));

test('names stay text in the spreadsheet', () => {
  const document = changeLabel(documentWith(WHOLE_OPERATION, 1000), 'Hook', { name: '=1+1' });
  const csv = writeFigures([{ title: '@a, "b"', ranking: rankingOf(chronicleOf(sheetOfDocument(document, 1000))) }]);
  expect(csv).toMatch(/^"'@a, ""b""",time,"'=1\+1",,590,s,reviewed,no,\d+$/m);
});

/** From the files' text, second by second, with none of the product's code. */
function countedIn(texts) {
  const [[[, ...tools], ...flags], [, ...phases]] = texts.map((text) =>
    text
      .trim()
      .split(/\r?\n/)
      .map((line) => line.split('\t')),
  );
  const count = (holds) => flags.filter((_, second) => holds(second)).length;
  const values = { length: flags.length, 'no tool': count((second) => !flags[second].slice(1).includes('1')) };
  const names = PRESETS.Cholecystectomy.labels.slice(7).map(({ name }) => name);
  for (const phase of names) values[`phase/${phase}`] = count((second) => phases[second][1] === phase);
  const inUse = tools.map((tool, column) => {
    const seen = flags.map((row) => row[column + 1]).join('');
    values[`time/${tool}`] = count((second) => seen[second] === '1');
    for (const phase of names)
      values[`in phase/${tool}/${phase}`] = count((second) => seen[second] === '1' && phases[second][1] === phase);
    const filled = seen.replace(/(?<=1)0{1,9}(?=1)/g, (pause) => '1'.repeat(pause.length));
    values[`uses/${tool}`] = filled.match(/1+/g)?.length ?? 0;
    return filled;
  });
  let [held, changes] = ['', 0];
  for (const second of flags.keys()) {
    // `held` is every tool that has been in use since the last change.
    const now = inUse.flatMap((seen, tool) => (seen[second] === '1' ? tool : [])).join('');
    const isChange = [...now].some((tool) => !held.includes(tool)) && [...held].some((tool) => !now.includes(tool));
    [held, changes] = isChange ? [now, changes + 1] : [[...new Set(held + now)].join(''), changes];
  }
  return { ...values, changes };
}

const CHOLEC80 = join(DATA_FOLDER, 'cholec80');

test.skipIf(!existsSync(CHOLEC80))(
  'every figure and percentile of all 80 operations is as the Cholec80 files give it (needs TROCAR_DATA)',
  async () => {
    const texts = Array.from({ length: 80 }, (_, index) =>
      ['tool', 'phase'].map((kind) =>
        readFileSync(join(CHOLEC80, `video${`${index + 1}`.padStart(2, '0')}-${kind}.txt`), 'utf8'),
      ),
    );
    const counted = texts.map(countedIn);
    let ranked = 0;
    for (const [index, pair] of texts.entries()) {
      const files = await Promise.all(pair.map((text) => readLabelFile(new Blob([text]), 'labels.txt')));
      const { figures, unranked } = rankingOf(chronicleOf(caseFromFiles(files, { wholePreset: true }).sheet));
      expect(by(figures, 'value')).toEqual(counted[index]);
      if (unranked) continue;
      ranked++;
      for (const { key, value, cholec80 } of figures) {
        const rank = counted.reduce((sum, other) => sum + (other[key] < value ? 1 : other[key] === value ? 0.5 : 0), 0);
        expect(cholec80.percentile).toBe(Math.round((100 * rank) / 80));
      }
    }
    // The other nine start after the preparation.
    expect(ranked).toBe(71);
  },
);
