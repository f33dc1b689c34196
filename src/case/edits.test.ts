import fc from 'fast-check';
import { expect, test } from 'vitest';
import { documentSchema } from '../formats/schemas';
import { FRAMES, historyOf, steps } from '../testing/cases';
import { agreements, disagreements, settle, withConsensus } from './comparison';
import { FIRST_SET, lanesOf, newDocument, reviewedShare, withLane } from './document';
import { addLabel, changeLabel, putSet, removeLabel } from './document-edits';
import { rankDoubts } from './doubts';
import { steadyTable } from './frame-table';
import { redo, replay, undo } from './history';
import { accept, erase, mergeWithNext, paint, reject, reshape, split } from './lane-edits';
import { PHASE_LANE, UNSURE_LANE } from './lanes';
import { CHOLECYSTECTOMY } from './presets';
import { Proposals } from './proposals';

fc.configureGlobal({ seed: 1, numRuns: 200 });

// A lane as text, a character a frame: "?" is unreviewed, "." is absent, and a letter is a label.
const lane = (text, origin = 'set') =>
  [...text.matchAll(/([^?])\1*/g)].map(({ 0: run, index }) => ({
    start: index,
    end: index + run.length,
    value: run[0] === '.' ? '' : run[0],
    origin,
  }));
const textOf = (runs, length = 10) =>
  Array.from(
    { length },
    (_, frame) => (runs.find(({ start, end }) => start <= frame && frame < end) ?? { value: '?' }).value || '.',
  ).join('');
const from = (start, end) => ({ start, end });

test('any edits leave a sound case; undoing them all restores it, and redoing or replaying them brings it back', () => {
  fc.assert(
    fc.property(steps, (taken) => {
      const history = historyOf(taken);
      documentSchema.parse(history.document);
      const undone = history.edits.reduce(undo, history);
      expect(undone.document).toEqual(newDocument());
      expect(history.edits.reduce(redo, undone).document).toEqual(history.document);
      expect(replay(newDocument(), structuredClone(history.edits), history.done).document).toEqual(history.document);
    }),
  );
});

test('painting and erasing change exactly their own frames', () => {
  const stroke = fc.tuple(fc.nat(FRAMES - 1), fc.integer({ min: 1, max: 60 }), fc.constantFrom('a', 'b', '?'));
  fc.assert(
    fc.property(fc.array(stroke), (strokes) => {
      const frames = Array(FRAMES + 60).fill('?');
      let runs = [];
      for (const [start, length, value] of strokes) {
        frames.fill(value, start, start + length);
        runs =
          value === '?'
            ? erase(runs, PHASE_LANE, from(start, start + length))
            : paint(runs, from(start, start + length), value);
      }
      expect(runs).toEqual(lane(frames.join('')));
    }),
  );
});

test('moving, splitting, merging and deleting', () => {
  expect(textOf(reshape(lane('?hhh??????'), 'h', { ...from(1, 4), value: 'h' }, from(5, 8)))).toBe('?...?hhh??');
  expect(textOf(reshape(lane('aaaabbbbcc'), PHASE_LANE, { ...from(4, 8), value: 'b' }, from(2, 7)))).toBe('aabbbbb?cc');
  expect(split(lane('hhhh'), 1)).toMatchObject([from(0, 1), from(1, 4)]);
  expect(mergeWithNext(split(lane('hhhh'), 1), 0)).toEqual(lane('hhhh'));
  expect(textOf(mergeWithNext(lane('hh..?hh.hh'), 1))).toBe('hhhhhhh.hh');
  expect(textOf(erase(lane('?hhh??????'), 'h', from(1, 4)))).toBe('?...??????');
});

test('accepting and rejecting never change a decision, and record who decided', () => {
  const accepted = accept(lane('??..h?????'), from(0, 9), lane('hhhh...???', 'accepted'));
  expect(textOf(accepted)).toBe('hh..h..???');
  expect(accepted.map(({ origin }) => origin)).toEqual(['accepted', 'set', 'set', 'accepted']);
  expect(textOf(reject(lane('??hh??????'), from(1, 6)))).toBe('?.hh..????');
});

test('a frame is reviewed once every tool is decided there', () => {
  const [grasper, bipolar] = CHOLECYSTECTOMY;
  let document = withLane(newDocument([grasper, bipolar]), FIRST_SET, 'Grasper', () => lane('......????'));
  expect(reviewedShare(document, FIRST_SET, 10)).toBe(0);
  document = withLane(document, FIRST_SET, 'Bipolar', () => lane('??......??'));
  expect(reviewedShare(document, FIRST_SET, 10)).toBe(0.4);
  expect(reviewedShare(removeLabel(document, bipolar), FIRST_SET, 10)).toBe(0.6);
});

test('names are unique however they are typed, and proposals follow a rename', () => {
  expect(() => addLabel(newDocument(), 'phase', ' specimen_bag ')).toThrow('already');
  expect(() => addLabel(newDocument(), 'tool', 'unsure')).toThrow('kept for');
  const renamed = addLabel(changeLabel(newDocument(), 'Hook', { name: 'Crochet' }), 'tool', 'Hook');
  const proposals = new Proposals(steadyTable(10, 25), ['Hook']);
  proposals.add({ slot: 1, scores: [1], present: [true] });
  expect(proposals.lanes(renamed.labels)).toEqual({ Hook: [{ ...from(5, 10), value: 'Hook', origin: 'accepted' }] });
});

const H = { ...CHOLECYSTECTOMY[0], id: 'h' };

test('kappa and F1 count only frames that both decided and neither doubts', () => {
  const left = { h: lane('hhhhhh....hh?'), [UNSURE_LANE]: lane('???????????u') };
  const [{ frames, kappa, f1 }] = agreements([H], left, { h: lane('hhhh..h...?.h') });
  // Observed agreement is 0.7, and by chance 0.6 × 0.5 + 0.4 × 0.5.
  expect({ frames, kappa, f1 }).toEqual({ frames: 10, kappa: expect.closeTo(0.4), f1: expect.closeTo(8 / 11) });
});

test("settling builds a consensus and leaves both people's sets as they were", () => {
  let document = putSet(newDocument([H]), { id: 'other', name: 'Other', blind: true });
  document = withLane(
    withLane(document, FIRST_SET, 'h', () => lane('hhhh..hh??')),
    'other',
    'h',
    () => lane('hh....h...'),
  );
  const open = (state) =>
    disagreements([H], lanesOf(state, FIRST_SET), lanesOf(state, 'other'), lanesOf(state, 'consensus'));
  expect(open(document)).toMatchObject([from(2, 4), from(7, 8)]);
  const settled = ['left', 'right'].reduce(
    (state, side) => settle(withConsensus(state, FIRST_SET, 'other'), 'consensus', open(state)[0], side),
    document,
  );
  expect(open(settled)).toEqual([]);
  expect(textOf(lanesOf(settled, 'consensus').h)).toBe('hhhh..h.??');
  expect(settled.lanes).toMatchObject(document.lanes);
});

test('the queue puts doubt first, drops what is decided, and raises what the model contradicts', () => {
  const table = steadyTable(5, 0.5);
  const proposals = new Proposals(table, ['h']);
  for (const [slot, score] of [0.99, 0.6, 0.9, 0.98, 0.97].entries())
    proposals.add({ slot, scores: [score], present: [true] });
  const queue = (lanes) => rankDoubts(proposals, table, [H], lanes);
  expect(queue({}).map(({ start }) => start)).toEqual([1, 2, 4, 3, 0]);
  const later = queue({ h: lane('.h'), [UNSURE_LANE]: lane('??u') });
  expect(later.map(({ start }) => start)).toEqual([0, 4, 3]);
  expect(later[0].signs).toEqual(['contradicts']);
});
