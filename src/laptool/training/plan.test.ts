import fc from 'fast-check';
import seedrandom from 'seedrandom';
import { expect, test } from 'vitest';
import { steadyTable } from '../../case/frame-table';
import { itemAt } from '../../case/intervals';
import { ABSENT, UNSURE_LANE } from '../../case/lanes';
import { CHOLECYSTECTOMY } from '../../case/presets';
import { newLabel } from '../../case/vocabulary';
import { balance, drawBalanced } from './balance';
import { examplesOf } from './examples';
import { planTraining } from './plan';
import { DEFAULT_SETTINGS, scheduleOf } from './settings';

const TOOLS = ['Grasper', 'Hook'];
const STAPLER = newLabel(CHOLECYSTECTOMY, 'tool', 'Stapler');

/** A character a second: "#" is in view, "." is not, and a space is unreviewed. */
const lane = (id, text, origin = 'set') =>
  [...text.matchAll(/#+|\.+/g)].map(({ 0: run, index }) => ({
    start: 25 * index,
    end: 25 * (index + run.length),
    value: run[0] === '#' ? id : ABSENT,
    origin,
  }));

const caseOf = (lanes, seconds, fingerprint = 'one') => ({
  title: fingerprint,
  fingerprint,
  table: steadyTable(25 * seconds, 25),
  labels: [...CHOLECYSTECTOMY, STAPLER],
  lanes,
});
const framesOf = (lanes) => examplesOf(caseOf(lanes, 4), 0, TOOLS).map(({ frame }) => frame);
const busy = (fingerprint, more = {}) =>
  caseOf(
    { Grasper: lane('Grasper', '######....'.repeat(10)), Hook: lane('Hook', '...####'.repeat(14)), ...more },
    100,
    fingerprint,
  );

test('an example says only what was decided, and nothing where someone was unsure', () => {
  const text = fc.string({ unit: fc.constantFrom('##', '..', '  '), minLength: 10, maxLength: 10 });
  fc.assert(
    fc.property(text, text, text, (grasper, hook, unsure) => {
      const lanes = {
        Grasper: lane('Grasper', grasper),
        Hook: lane('Hook', hook, 'accepted'),
        [UNSURE_LANE]: lane(UNSURE_LANE, unsure.replaceAll('.', ' ')),
      };
      const expected = Array.from({ length: 100 }, (_, slot) => 5 * slot).flatMap((frame) => {
        const truth = TOOLS.map((tool) => itemAt(lanes[tool], frame)).map((run) => run && run.value !== ABSENT);
        const isUsable = truth.some((value) => value !== undefined) && !itemAt(lanes[UNSURE_LANE], frame);
        return isUsable ? [{ frame, truth, byPerson: [truth[0], undefined] }] : [];
      });
      expect(examplesOf(caseOf(lanes, 20), 0, TOOLS)).toMatchObject(expected);
    }),
    { seed: 1 },
  );
});

test("of a file's labels a second apart, the frames between two equal ones are used, and not those before a change", () => {
  expect(framesOf({ Hook: lane('Hook', '##.', 'imported') })).toEqual([0, 5, 10, 15, 20, 25, 50]);
  const single = (start, value) => ({ start, end: start + 1, value, origin: 'set' });
  expect(framesOf({ Hook: [single(0, 'Hook'), single(25, 'Hook'), single(50, ABSENT), single(95, ABSENT)] })).toEqual([
    0, 5, 10, 15, 20, 25, 50, 95,
  ]);
});

test('superclasses are the commonest combinations that cover 99.5%, and are drawn evenly', () => {
  const counts = [
    [6, [false, true, false]],
    [700, [true, false, true]],
    [290, [false, false, false]],
    [4, [false, false, true]],
  ];
  const random = seedrandom('1');
  const balanced = balance(
    counts.flatMap(([count, truth]) => Array.from({ length: count }, () => ({ truth }))),
    100,
    random,
  );
  expect(balanced.superclasses.map(({ tools, kept }) => [tools, new Set(kept).size])).toEqual([
    [[0, 2], 100],
    [[], 100],
    [[1], 6],
  ]);
  const rarest = Array.from({ length: 3000 }, () => drawBalanced(balanced, random)).filter(({ truth }) => truth[1]);
  expect(Math.abs(rarest.length - 1000)).toBeLessThan(80);
});

test('validation is whole recordings, even where two cases share one', () => {
  const cases = ['a', 'b', 'a', 'c', 'b'].map((fingerprint) => busy(fingerprint));
  const { by, training, validation } = planTraining(cases, TOOLS, DEFAULT_SETTINGS);
  const [learned, held] = [training, validation].map((examples) => [
    ...new Set(examples.map(({ from }) => cases[from].fingerprint)),
  ]);
  expect(by).toBe('case');
  expect(held).toHaveLength(1);
  expect([...learned, ...held].sort()).toEqual(['a', 'b', 'c']);
});

test('with one case, no training frame is within two seconds of a held-out one, and a new tool is on both sides', () => {
  const stapler = lane(STAPLER.id, `${'.'.repeat(22)}####${'.'.repeat(38)}####${'.'.repeat(32)}`);
  const { by, tools, training, validation } = planTraining(
    [busy('a', { [STAPLER.id]: stapler })],
    TOOLS,
    DEFAULT_SETTINGS,
  );
  expect([by, tools]).toEqual(['time', [...TOOLS, 'Stapler']]);
  expect(Math.min(...training.flatMap((a) => validation.map((b) => Math.abs(a.time - b.time))))).toBeGreaterThanOrEqual(
    2,
  );
  for (const side of [training, validation]) expect(side.some(({ truth }) => truth[2])).toBe(true);
});

test('too few labels, or a new tool that is never absent, gets its cause', () => {
  expect(() => planTraining([caseOf({}, 60)], TOOLS, DEFAULT_SETTINGS)).toThrow('too few labels');
  expect(() => planTraining([caseOf({ Hook: lane('Hook', '##..') }, 60)], TOOLS, DEFAULT_SETTINGS)).toThrow(
    'too few labels',
  );
  const plan = planTraining([busy('a', { [STAPLER.id]: lane(STAPLER.id, '#'.repeat(30)) })], TOOLS, DEFAULT_SETTINGS);
  expect(plan.tools).toEqual(TOOLS);
  expect(plan.remarks).toEqual([expect.stringContaining('Stapler is left out: nothing says when it is out of view')]);
});

test("the paper's schedule is 100 epochs from a rate of 0.001, which falls every fifth", () => {
  const paper = scheduleOf({ ...DEFAULT_SETTINGS, method: 'paper' }, 6000, false);
  expect(paper).toMatchObject({ batch: 40, steps: 15_000, rate: 0.001, decayEvery: 750, anchor: 0, throughCnn: true });
});
