import fc from 'fast-check';
import { expect, test } from 'vitest';
import { newDocument, OUTSIDE_KEY } from '../case/document';
import { itemAt } from '../case/intervals';
import { OUTSIDE_LANE } from '../case/lanes';
import { boxAt } from '../case/scene-graph';
import { documentSchema } from '../formats/schemas';
import { FRAMES, historyOf, steps } from '../testing/cases';
import { movedDocument, movedFrame, movesBetween } from './reorder';

const PARTS = [70, 1, 129, 100].map((frames, part) => ({ fingerprint: `${part}`, frames }));
const ADDED = { fingerprint: 'new', frames: 40 };
const picturesOf = (parts) =>
  parts.flatMap(({ fingerprint, frames }) => Array.from({ length: frames }, (_, frame) => `${fingerprint} ${frame}`));

/** All that a document says of a frame, without ids. */
function saidOf({ lanes, notes, objects, relations, keyFrames, safety }, frame) {
  const here = (items) => items.filter((item) => itemAt([item], frame));
  const described = (id) => {
    const { set, label } = here(objects).find((object) => object.id === id);
    return `${set} ${label} ${boxAt(keyFrames, id, frame)?.map((side) => (side + 1e-8).toFixed(6))}`;
  };
  return [
    ...Object.entries(lanes).flatMap(([key, runs]) =>
      here(runs).map(({ value, origin }) => `${key} ${value} ${origin}`),
    ),
    ...safety.filter((view) => view.frame === frame).map(() => 'safety view'),
    ...here(notes).map(({ text }) => text),
    ...here(objects).map(({ id }) => described(id)),
    ...here(relations).map(({ from, verb, to }) => `${described(from)} ${verb} ${described(to)}`),
  ].sort();
}

test('in any order, and with a file added, every picture keeps all that was said of it', () =>
  fc.assert(
    fc.property(steps, fc.shuffledSubarray([...PARTS, ADDED], { minLength: 5 }), (taken, order) => {
      const { document: edited } = historyOf(taken);
      const hidden = [{ start: 60, end: 220, value: OUTSIDE_LANE, origin: 'set' }];
      const document = { ...edited, lanes: { ...edited.lanes, [OUTSIDE_KEY]: hidden } };
      const moves = movesBetween(PARTS, order);
      const moved = documentSchema.parse(movedDocument(document, moves));
      const [before, after] = [picturesOf(PARTS), picturesOf(order)];
      expect(before).toHaveLength(FRAMES);
      expect(before.map((_, frame) => after[movedFrame(moves, frame)])).toEqual(before);
      expect(after.map((_, frame) => saidOf(moved, frame))).toEqual(
        after.map((picture) => (before.includes(picture) ? saidOf(document, before.indexOf(picture)) : [])),
      );
      expect(new Set(moved.notes.map(({ id }) => id)).size).toBe(moved.notes.length);
    }),
    { seed: 1, numRuns: 60 },
  ));

test('going back to the first order mends the intervals and notes that were cut', () => {
  const document = {
    ...newDocument(),
    notes: [{ id: 'a', start: 50, end: 250, text: 'Bleeding' }],
    lanes: { 'first/Hook': [{ start: 10, end: 290, value: 'Hook', origin: 'set' }] },
  };
  const reversed = movedDocument(document, movesBetween(PARTS, PARTS.toReversed()));
  expect(reversed.lanes['first/Hook'].map(({ start, end }) => [start, end])).toEqual([
    [0, 90],
    [100, 230],
    [240, 300],
  ]);
  expect(movedDocument(reversed, movesBetween(PARTS.toReversed(), PARTS))).toEqual(document);
});

test('an order that lacks a file, or counts its frames otherwise, is refused', () => {
  for (const order of [PARTS.slice(1), PARTS.with(0, { ...PARTS[0], frames: 69 })])
    expect(() => movesBetween(PARTS, order)).toThrow('left as it is');
});
