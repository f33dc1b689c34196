import fc from 'fast-check';
import { expect, test } from 'vitest';
import { documentSchema } from '../formats/schemas';
import { FRAMES, historyOf, steps } from '../testing/cases';
import { FIRST_SET, lanesOf, newDocument, withLane } from './document';
import { adoptPreset } from './document-edits';
import { framesOfSeconds, secondFrames, steadyTable } from './frame-table';
import { asRuns } from './lanes';
import { PRESETS } from './presets';
import { addObject, clearGraph, putBox, putRelation, resizeObject, takeOver } from './scene-edits';
import { boxAt, graphOf } from './scene-graph';
import { describeScene, onlyPhrase, phraseText } from './scene-words';
import { scenesAt } from './scenes';
import { wordsOf } from './vocabulary';

fc.configureGlobal({ seed: 1, numRuns: 150 });

const ALL = [...Array(FRAMES).keys()];
const scenesOf = (document, frames = ALL, proposed = {}) =>
  scenesAt({ ...document, proposed, lanes: lanesOf(document, FIRST_SET), graph: graphOf(document, FIRST_SET) }, frames);
const plain = (scene) =>
  scene && {
    nodes: scene.nodes.map(({ label, box }) => `${label} ${box?.map((side) => side.toFixed(4))}`).sort(),
    edges: scene.edges
      .filter(({ id }) => id)
      .map(({ from, verb, to }) => `${scene.nodes[from].label} ${verb} ${scene.nodes[to].label}`)
      .sort(),
  };

test('any edits leave a graph that can be stored', () =>
  fc.assert(fc.property(steps, (taken) => void documentSchema.parse(historyOf(taken).document))));

test('clearing a span changes nothing outside it, and taking one over changes no tool', () =>
  fc.assert(
    fc.property(steps, fc.nat(200), fc.integer({ min: 1, max: 90 }), (taken, start, length) => {
      const { document } = historyOf(taken);
      const span = { start, end: start + length };
      const outside = ALL.filter((frame) => frame < span.start || frame >= span.end);
      const cleared = clearGraph(document, FIRST_SET, [span]);
      expect(scenesOf(cleared, outside).map(plain)).toEqual(scenesOf(document, outside).map(plain));
      expect(scenesOf(cleared, [start])[0]?.drawn).not.toBe(true);
      const labelsIn = (each) => scenesOf(each).map((scene) => scene?.nodes.map(({ label }) => label).sort() ?? []);
      expect(labelsIn(takeOver(document, FIRST_SET, span, {}))).toEqual(labelsIn(document));
    }),
  ));

test("a decision outweighs the model's tools in a proposed graph, and an unanalysed frame has none", () => {
  const proposed = { Hook: asRuns([{ start: 0, end: 20 }], 'Hook', 'accepted') };
  const document = withLane(newDocument(), FIRST_SET, 'Hook', () => asRuns([{ start: 10, end: 20 }], '', 'set'));
  expect(scenesOf(document, [5, 15, 25], proposed).map((scene) => scene?.nodes.length)).toEqual([1, 0, undefined]);
});

test('boxes are interpolated and held, closeness follows them, and relations stay within their objects', () => {
  const span = { start: 0, end: 100 };
  const [first, hook] = addObject(takeOver(newDocument(), FIRST_SET, span, {}), FIRST_SET, 'Hook', span);
  let [document, liver] = addObject(first, FIRST_SET, 'Liver', { start: 0, end: 50 });
  document = putBox(putBox(document, hook, 10, [0, 0, 0.2, 0.2]), hook, 30, [0.4, 0, 0.6, 0.2]);
  document = putBox(document, liver, 0, [0.6, 0, 1, 1]);
  expect([0, 15, 90].map((frame) => boxAt(document.keyFrames, hook, frame)[0])).toEqual([0, 0.1, 0.4]);
  expect(scenesOf(document, [10, 30]).map(({ edges }) => edges.length)).toEqual([0, 1]);

  document = putRelation(document, { id: 'r', from: hook, verb: 'Coagulate', to: liver, start: 40, end: 80 });
  expect(describeScene(scenesOf(document, [70])[0], wordsOf(document))).toBe('hook coagulates liver');
  expect(resizeObject(document, hook, { start: 0, end: 60 }).relations).toMatchObject([{ start: 40, end: 60 }]);
});

test.each([
  ['hook dissect gallb', 'hook dissect gallbladder'],
  ['  Hook, Dissects, Cystic Duct', 'hook dissect cystic duct'],
  ['g ret liv', 'grasper retract liver'],
  ['clipper clip cys art', 'clipper clip cystic artery'],
  ['grasper grasp bag', 'grasper grasp specimen bag'],
  ['irrigator irrigate abdominal_wall_cavity', 'irrigator irrigate abdominal wall cavity'],
  ['duct', 'cystic duct'],
])('"%s" is read as "%s"', (typed, meant) => {
  expect(phraseText(onlyPhrase(typed, wordsOf(PRESETS.Cholecystectomy)))).toBe(meant);
});

test('what is ambiguous or unknown is refused with the reason', () => {
  const words = wordsOf(PRESETS.Cholecystectomy);
  expect(() => onlyPhrase('hook dissect cystic', words)).toThrow(/cystic plate.*cystic duct/);
  expect(() => onlyPhrase('hook tickle liver', words)).toThrow('is not an object');
  expect(phraseText(onlyPhrase('ph handp activ pupil', wordsOf(PRESETS.Cataract)))).toBe(
    'ph. handpiece activation pupil',
  );
});

test('a preset replaces only the words that nothing is labelled with', () => {
  const document = withLane(newDocument(), FIRST_SET, 'Hook', () => asRuns([{ start: 0, end: 5 }], 'Hook', 'set'));
  const changed = adoptPreset(document, PRESETS.Cataract);
  expect(changed.labels).toEqual([document.labels[2], ...PRESETS.Cataract.labels]);
  expect(changed.terms).toEqual(PRESETS.Cataract.terms);
});

test('each second has a frame, even in a sparse recording', () => {
  expect(secondFrames(steadyTable(60, 25))).toEqual([0, 25, 50]);
  expect(secondFrames(steadyTable(2, 0.25))).toEqual([0, 0, 0, 0, 1, 1, 1, 1]);
  expect(framesOfSeconds(steadyTable(60, 25), { start: 1, end: 3 })).toEqual({ start: 25, end: 60 });
});
