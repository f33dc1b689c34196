import fc from 'fast-check';
import { expect, test } from 'vitest';
import { putNote } from '../case/document-edits';
import { caseFromFiles } from '../formats/convert';
import { readLabelFile } from '../formats/read';
import { FRAMES, historyOf, steps } from '../testing/cases';
import { documentWith, sheetOfDocument, WHOLE_OPERATION } from '../testing/chronicles';
import { chronicleOf } from './chronicle';
import { likeMoments, thinned } from './likeness';
import { search } from './search';

const noted = putNote(documentWith(WHOLE_OPERATION, 1000), {
  id: 'a',
  start: 520,
  end: 521,
  text: 'Bleeding from the Liver bed',
});
const whole = {
  id: 'a',
  title: 'Case 7',
  chronicle: chronicleOf(sheetOfDocument(noted, 1000), [{ start: 600, end: 610, oddities: [] }]),
};
const found = (query, searched = whole) =>
  search([searched], query)
    .cases.get(searched.id)
    ?.hits.map(({ start, end }) => `${start}-${end}`)
    .join(' ') ?? '';

test.each([
  ['clipper outside clipping and cutting', '600-610'],
  ['  Clippers, not in the CLIPPING & cutting phase ', '600-610'],
  ['clipper outside ClippingCutting', '600-610'],
  ['clipper during clipping and cutting', '410-450'],
  ["hook in Calot's triangle", '50-200 230-390'],
  ['hook and clipper', '600-610'],
  ['hook without grasper', '300-305'],
  ['scissors or bag', '460-480 810-990'],
  ['hook before clipper', '50-200 230-390'],
  ['hook after scissors', '510-790'],
  ['no tool', '0-10 990-1000'],
  ['unusual', '600-610'],
  ['bleeding', '520-521'],
  ['liver bed bleeding', '520-521'],
  ['bleeding during calot', ''],
  ['case 7 scissors', '460-480'],
  ['case 8 scissors', ''],
  ['irrigator', ''],
  ['outside', ''],
])('"%s" finds "%s"', (query, moments) => expect(found(query)).toBe(moments));

test('a search says how it was understood, and what each moment rests on', () => {
  const { understood, cases } = search([whole], 'clipper not in clipping');
  expect(understood).toBe('clipper outside clipping and cutting');
  expect(cases.get('a').hits).toMatchObject([{ basis: 'reviewed' }]);
});

test('time whose phase nobody has labelled is not outside any phase', () => {
  const chronicle = chronicleOf(
    sheetOfDocument(documentWith({ Clipper: [[10, 40]], Preparation: [[0, 20]] }, 100), 100),
  );
  expect(found('clipper outside clipping and cutting', { ...whole, chronicle })).toBe('10-20');
});

test('a triplet, a verb or a target is found where it is drawn', async () => {
  const rows = Array.from(
    { length: 60 },
    (_, second) => `${second},1,${second < 20 ? '17 58' : second < 40 ? '17' : '60'}`,
  );
  const file = await readLabelFile(new Blob([['second,phase,triplets', ...rows].join('\n')]), 'a.csv');
  const drawn = { ...whole, chronicle: chronicleOf(caseFromFiles([file], { wholePreset: true }).sheet) };
  expect(found('hook dissects cystic duct', drawn)).toBe('0-20');
  expect(found('hook dissect gallbladder', drawn)).toBe('40-60');
  expect(found('grasper retracts gallbladder without hook', drawn)).toBe('20-40');
  expect(found('cystic duct', drawn)).toBe('0-20');
});

test('any words over any case give moments that are in order, and inside it', () => {
  const word = fc.oneof(
    fc.constantFrom(...'hook grasper calot or not before after and no tool =1+1 ss retract liver'.split(' ')),
    fc.string(),
  );
  fc.assert(
    fc.property(steps, fc.array(word, { maxLength: 12 }), (taken, words) => {
      const chronicle = chronicleOf(sheetOfDocument(historyOf(taken).document, FRAMES));
      const edges = (search([{ ...whole, chronicle }], words.join(' ')).cases.get('a')?.hits ?? []).flatMap(
        ({ start, end }) => [start, end],
      );
      expect([0, ...edges, FRAMES]).toEqual([0, ...edges, FRAMES].sort((a, b) => a - b));
    }),
    { seed: 1, numRuns: 150 },
  );
});

test("like moments are each case's nearest, and never the example's own minute", () => {
  const rising = (id, offset) => ({
    ...whole,
    id,
    embeddings: thinned({
      chapters: new Int16Array(1000),
      embeddings: Float32Array.from({ length: 2000 }, (_, index) =>
        index < 20 ? Number.NaN : index % 2 ? offset : index / 2,
      ),
    }),
  });
  const moments = likeMoments([rising('far', 9), rising('own', 0), rising('near', 3), whole], {
    id: 'own',
    time: 421,
    embedding: Float32Array.of(421, 0),
  });
  expect(moments.map(({ id, time }) => `${id} ${time}`)).toEqual(['near 420', 'far 420', 'own 360']);
  expect(moments[0].labels.map(({ id }) => id)).toEqual(['Grasper', 'Clipper', 'ClippingCutting']);
});
