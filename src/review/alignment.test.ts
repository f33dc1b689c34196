import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FRAMES, historyOf, steps } from '../testing/cases';
import { documentWith, sheetOfDocument } from '../testing/chronicles';
import { align, onAxis, timeAt } from './alignment';
import { chaptersOf, chronicleOf, labelsAt, lengthOf } from './chronicle';

const chronicleWith = (spans) => chronicleOf(sheetOfDocument(documentWith(spans, 100), 100));

test('both cases start each phase together, and the quicker waits', () => {
  const { phases, pieces, length } = align([
    chronicleWith({
      CalotTriangleDissection: [
        [0, 30],
        [50, 60],
      ],
      ClippingCutting: [[30, 50]],
    }),
    chronicleWith({ Preparation: [[0, 5]], CalotTriangleDissection: [[5, 15]], ClippingCutting: [[15, 90]] }),
  ]);
  expect(phases.map(({ label, start, lengths }) => `${label.id} ${start} ${lengths}`)).toEqual([
    'Preparation 0 0,5',
    'CalotTriangleDissection 5 40,10',
    'ClippingCutting 45 20,75',
  ]);
  expect(length).toBe(120);
  expect(pieces.map((own) => timeAt(own, 47))).toEqual([
    { time: 32, isWaiting: false },
    { time: 17, isWaiting: false },
  ]);
  expect(pieces.map((own) => timeAt(own, 40))).toMatchObject([
    { time: 55, isWaiting: false },
    { time: expect.closeTo(15), isWaiting: true },
  ]);
});

test('for any two cases, every labelled second is on the axis once, under its own phase', () =>
  fc.assert(
    fc.property(steps, steps, (...taken) => {
      const chronicles = taken.map((own) => chronicleOf(sheetOfDocument(historyOf(own).document, FRAMES)));
      const { phases, pieces } = align(chronicles);
      for (const [side, chronicle] of chronicles.entries()) {
        expect(lengthOf(onAxis(pieces[side], [{ start: 0, end: FRAMES }]))).toBe(lengthOf(chaptersOf(chronicle)));
        for (const { label, start } of phases.filter(({ lengths }) => lengths[side] > 0)) {
          const shown = labelsAt(chronicle, timeAt(pieces[side], start).time).find(({ kind }) => kind === 'phase');
          expect(shown.id === label.id || shown.name === label.name).toBe(true);
        }
      }
    }),
    { seed: 1, numRuns: 80 },
  ));
