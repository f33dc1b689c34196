import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FIRST_SET, lanesOf, newDocument, OUTSIDE_KEY, withLane } from '../case/document';
import { putMask, putSet, removeSet, withSharedParts } from '../case/document-edits';
import { steadyTable } from '../case/frame-table';
import { framesIn, itemAt } from '../case/intervals';
import { paint } from '../case/lane-edits';
import { ABSENT, OUTSIDE_LANE } from '../case/lanes';
import { documentSchema } from '../formats/schemas';
import { concealmentOf } from './concealment';
import { blocksLacking, fieldOfBlock, framesOfBlock, newScreening, withBlock } from './screening';
import { stripOf } from './strip';

fc.configureGlobal({ seed: 1, numRuns: 100 });

const FRAMES = 1130;
const ALL = framesIn({ start: 0, end: FRAMES });
const EMPTY = newScreening(steadyTable(FRAMES, 25));
const RIM = { area: [0, 0, 1, 1], centre: [0.5, 0.5], radius: 0.4, from: 'rim' };

const screened = (blocks, scoreOf, field = () => RIM) =>
  blocks.reduce(
    (screening, index) =>
      withBlock(screening, index, {
        scores: Float32Array.from(framesOfBlock(EMPTY, index), scoreOf),
        field: field(index),
      }),
    EMPTY,
  );

const BLOCKS = [...EMPTY.blocks.keys()];
const frame = fc.nat(FRAMES - 1);
const span = fc
  .tuple(frame, fc.nat(200))
  .map(([start, length]) => ({ start, end: Math.min(FRAMES, start + length + 1) }));
const hits = fc.array(
  frame.map((each) => each - (each % 5)),
  { maxLength: 6 },
);
const strokes = fc.array(fc.tuple(span, fc.constantFrom(OUTSIDE_LANE, ABSENT)), { maxLength: 4 });
const laneOf = (made) => made.reduce((runs, [where, value]) => paint(runs, where, value), []);

test('a frame is sharp only if a person says so, or all within a second of it is screened and inside', () => {
  fc.assert(
    fc.property(fc.subarray(BLOCKS), hits, strokes, (blocks, outside, made) => {
      const decided = laneOf(made);
      const screening = screened(blocks, (each) => (outside.includes(each) ? 1 : -1));
      const { blurred } = concealmentOf(screening, decided, []);
      const isUnknown = (each) => each >= 0 && each < FRAMES && !blocks.includes(Math.floor(each / 250));
      const mustBlur = (each) => {
        const decision = itemAt(decided, each);
        if (isUnknown(each) || decision) return isUnknown(each) || decision.value === OUTSIDE_LANE;
        return (
          isUnknown(Math.max(0, each - 25)) ||
          isUnknown(Math.min(FRAMES - 1, each + 25)) ||
          outside.some((hit) => Math.abs(hit - each) <= 25)
        );
      };
      expect(ALL.filter((each) => Boolean(itemAt(blurred, each)) !== mustBlur(each))).toEqual([]);
    }),
  );
});

test('screening only what a span lacks hides the same in it as screening the whole case', () => {
  fc.assert(
    fc.property(span, hits, fc.subarray(BLOCKS), (clip, outside, rimless) => {
      const hidden = (blocks) => {
        const field = (index) => ({ ...RIM, radius: index, from: rimless.includes(index) ? 'bounds' : 'rim' });
        const { blurred, fields } = concealmentOf(
          screened(blocks, (each) => (outside.includes(each) ? 1 : -1), field),
          [],
          [],
        );
        return framesIn(clip).map((each) => [Boolean(itemAt(blurred, each)), itemAt(fields, each).radius]);
      };
      expect(hidden(blocksLacking(EMPTY, framesIn(clip)))).toEqual(hidden(BLOCKS));
    }),
  );
});

test("a block with no rim takes its neighbour's, and one further off keeps its own", () => {
  const screening = screened(
    BLOCKS,
    () => -1,
    (index) => (index === 0 ? RIM : { ...RIM, from: 'bounds' }),
  );
  expect(BLOCKS.map((index) => fieldOfBlock(screening, index).from)).toEqual([
    'rim',
    'rim',
    'bounds',
    'bounds',
    'bounds',
  ]);
});

test('the strip has both ends, and the most suspect frame that is not blurred', () => {
  fc.assert(
    fc.property(span, hits, (clip, [nearMiss = 0, ...outside]) => {
      const screening = screened(BLOCKS, (each) => (outside.includes(each) ? 1 : each === nearMiss ? -0.1 : -5));
      const concealment = concealmentOf(screening, [], []);
      const strip = stripOf(framesIn(clip), screening, concealment);
      expect(strip).toEqual([...new Set(strip)].sort((a, b) => a - b));
      expect([strip[0], strip.at(-1), strip.length]).toEqual([
        clip.start,
        clip.end - 1,
        Math.min(12, clip.end - clip.start),
      ]);
      if (itemAt([clip], nearMiss) && !itemAt(concealment.blurred, nearMiss)) expect(strip).toContain(nearMiss);
    }),
  );
});

const withOutside = (runs, set = FIRST_SET) => withLane(newDocument(), set, OUTSIDE_LANE, () => runs);

test('the lane belongs to no label set, and outlives the one that it was drawn in', () => {
  const runs = laneOf([[{ start: 3, end: 9 }, OUTSIDE_LANE]]);
  const document = removeSet(putSet(withOutside(runs), { id: 'other', name: 'Other', blind: true }), FIRST_SET);
  expect([lanesOf(withOutside(runs), FIRST_SET), lanesOf(document, 'other')]).toEqual([{}, {}]);
  expect(documentSchema.parse(document).lanes[OUTSIDE_KEY]).toEqual(runs);
});

test("a colleague's case file adds to what is hidden, and uncovers nothing", () => {
  const mask = (id) => ({ id, left: 0, top: 0, right: 0.5, bottom: 0.1 });
  fc.assert(
    fc.property(strokes, strokes, (own, theirs) => {
      const [here, there] = [
        putMask(withOutside(laneOf(own)), mask('a')),
        putMask(withOutside(laneOf(theirs)), mask('b')),
      ];
      const merged = documentSchema.parse(withSharedParts(withSharedParts(here, there), there));
      const said = ({ lanes }, each) => itemAt(lanes[OUTSIDE_KEY] ?? [], each)?.value;
      expect(ALL.map((each) => said(merged, each))).toEqual(ALL.map((each) => said(there, each) || said(here, each)));
      expect(merged.masks).toEqual([mask('a'), mask('b')]);
    }),
  );
});
