import * as tf from '@tensorflow/tfjs';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { PRESETS } from '../case/presets';
import { CLOSE } from '../case/scene-graph';
import { ofKind, wordsOf } from '../case/vocabulary';
import { gatv2 } from '../tensor/gatv2';
import { useWasm } from '../tensor/wasm/kernels';
import { Weights } from '../tensor/weights';
import { batchOf } from './batch';
import { changesIn, chaptersOf } from './chapters';
import { Course } from './course';
import { graphsOf } from './dynamic-graph';
import { EDGE } from './inputs';
import { distancesTo, encode, loadEncoder, phaseLogits } from './network';
import { scorePhases } from './training/score';
import { newNetwork } from './training/stages';

fc.configureGlobal({ seed: 1, numRuns: 25 });
beforeAll(useWasm);

const WORDS = wordsOf(PRESETS.Cholecystectomy);
const inputsWith = (change) => ({
  window: 8,
  memory: true,
  positions: true,
  tools: ofKind(WORDS, 'tool'),
  anatomy: ofKind(WORDS, 'anatomy'),
  verbs: ofKind(WORDS, 'verb'),
  ...change,
});

const node = fc.record({
  id: fc.constant(''),
  label: fc.constantFrom('Grasper', 'Hook', 'Liver', 'Unknown'),
  box: fc.constantFrom(undefined, [0, 0, 0.5, 0.5], [0.2, 0.3, 1, 1]),
});
const edge = fc.record({ from: fc.nat(3), to: fc.nat(3), verb: fc.constantFrom('Grasp', 'Cut', CLOSE) });
const scene = fc.tuple(fc.array(node, { maxLength: 4 }), fc.array(edge, { maxLength: 4 })).map(([nodes, edges]) => ({
  drawn: true,
  nodes,
  edges: edges.filter(({ from, to }) => from !== to && Math.max(from, to) < nodes.length),
}));
// Scenes are held for a while, as in surgery, so that many nodes are alike.
const scenes = fc
  .array(fc.tuple(scene, fc.integer({ min: 1, max: 12 })), { minLength: 1, maxLength: 6 })
  .map((held) => held.flatMap(([each, seconds]) => Array(seconds).fill(each)));

const encoderFor = (inputs) =>
  loadEncoder(new Weights(newNetwork({ inputs, phases: 2, schedule: { hidden: 6, embedding: 4 }, seed: 1 })));
const viewsOf = (inputs, all) => {
  const course = new Course(inputs, WORDS, all);
  return all.map((_, second) => ({ course, second }));
};
const embeddings = (inputs, all) =>
  tf.tidy(() => encode(encoderFor(inputs), batchOf(inputs, viewsOf(inputs, all))).pooled.dataSync());
const largestGap = (a, b) => Math.max(...a.map((value, index) => Math.abs(value - b[index])));

test('results do not change with the order of nodes and edges', () =>
  fc.assert(
    fc.property(scenes, (all) => {
      const turned = all.map(({ nodes, edges }, second) => {
        const placeOf = (place) => (place + second) % nodes.length;
        return {
          nodes: nodes.map((_, place) => nodes.find((_, old) => placeOf(old) === place)),
          edges: edges.map((each) => ({ ...each, from: placeOf(each.from), to: placeOf(each.to) })).reverse(),
        };
      });
      expect(largestGap(embeddings(inputsWith(), all), embeddings(inputsWith(), turned))).toBeLessThan(1e-4);
    }),
  ));

test('computing alike nodes once gives the mean of what computing every node gives', () =>
  fc.assert(
    fc.property(scenes, (all) => {
      const inputs = inputsWith({ memory: false });
      const views = viewsOf(inputs, all);
      const { features, rows, edges, firsts } = graphsOf(inputs, views);
      const entering = rows.map((_, each) => [[each, EDGE.loop]]);
      for (let at = 0; at < edges.length; at += 3) entering[edges[at + 2]].push(edges.slice(at, at + 2));
      const offsets = [0];
      for (const own of entering) offsets.push(offsets.at(-1) + own.length);
      const topology = {
        offsets: Int32Array.from(offsets),
        sources: Int32Array.from(entering.flat(), ([from]) => from),
        types: Int32Array.from(entering.flat(), ([, type]) => type),
      };
      const plain = tf.tidy(() => {
        const input = tf
          .tensor(features)
          .reshape([-1, batchOf(inputs, views).width])
          .gather(rows);
        const nodes = encoderFor(inputs).reduce(
          (each, layer, depth) => gatv2(layer, depth ? each.relu() : each, topology),
          input,
        );
        return views.flatMap((_, graph) => [
          ...nodes
            .slice(firsts[graph], firsts[graph + 1] - firsts[graph])
            .mean(0)
            .dataSync(),
        ]);
      });
      expect(largestGap(plain, embeddings(inputs, all))).toBeLessThan(1e-4);
    }),
  ));

const lone = (label, box) => ({ nodes: [{ label, box }], edges: [] });

test('a window looks back 3 s a frame, is shorter at the start, and joins like classes in time', () => {
  const inputs = inputsWith({ window: 3, memory: false });
  const views = viewsOf(
    inputs,
    [...'GxxHxxHxxHxx'].map((letter) => lone({ G: 'Grasper', H: 'Hook', x: 'Liver' }[letter])),
  );
  const counts = (second) => {
    const { rows, edges } = graphsOf(inputs, [views[second]]);
    return [rows.length, edges.length / 3];
  };
  expect([0, 3, 6, 9].map(counts)).toEqual([
    [1, 0],
    [2, 0],
    [3, 2],
    [3, 4],
  ]);
});

test('boxes and "close to" edges reach only a model that was trained with them', () => {
  const bare = [{ nodes: [{ label: 'Hook' }, { label: 'Liver' }], edges: [] }];
  const boxed = [{ nodes: bare[0].nodes.map((each) => ({ ...each, box: [0, 0, 1, 1] })), edges: [] }];
  const close = [{ ...bare[0], edges: [{ from: 0, verb: CLOSE, to: 1 }] }];
  for (const other of [boxed, close]) {
    const gapWith = (positions) =>
      largestGap(embeddings(inputsWith({ positions }), bare), embeddings(inputsWith({ positions }), other));
    expect(gapWith(false)).toBe(0);
    expect(gapWith(true)).toBeGreaterThan(0.01);
  }
});

test('only the memory knows of what is older than the window', () => {
  const after = (label, memory) =>
    embeddings(inputsWith({ memory }), [...Array(10).fill(lone(label)), ...Array(40).fill(lone('Hook'))]).slice(-4);
  expect(largestGap(after('Clipper', false), after('Grasper', false))).toBeLessThan(1e-6);
  expect(largestGap(after('Clipper', true), after('Grasper', true))).toBeGreaterThan(0.01);
});

test("a phase's probability is its share of a softmax over all distances", () => {
  const distances = distancesTo(
    tf.tensor2d([[0, 0]]),
    tf.tensor2d([
      [3, 1, 0, 0, 6, 2],
      [4, 0, 2, 1, 8, 0],
    ]),
  );
  expect(largestGap([5, 1, 2, 1, 10, 2], distances.dataSync())).toBeLessThan(1e-4);
  const [first, second] = [
    [5, 1, 2],
    [1, 10, 2],
  ].map((own) => own.reduce((sum, each) => sum + Math.exp(-each), 0));
  expect(phaseLogits(distances).softmax().dataSync()[0]).toBeCloseTo(first / (first + second), 5);
});

test('chapters pass over a flicker, keep a real change, and leave gaps empty', () => {
  const changes = changesIn([[...Array(200).fill(0), ...Array(200).fill(1)]], 2);
  const sure = (phase, seconds) => Array(seconds).fill(Float32Array.of(phase ? 0.05 : 0.95, phase ? 0.95 : 0.05));
  const path = chaptersOf({ changes, weight: 0.2, lag: 0 }, [
    ...sure(0, 50),
    ...sure(1, 4),
    ...sure(0, 50),
    undefined,
    ...sure(1, 60),
  ]);
  expect([...path]).toEqual([...Array(104).fill(0), -1, ...Array(60).fill(1)]);
});

test('scores are means over operations, and F1 is over the phases that occur', () => {
  const scores = scorePhases(
    [
      { labels: [0, 0, 0, 1, -1], said: [0, 0, 2, 1, 1] },
      { labels: [1, 1], said: [0, 1] },
    ],
    3,
  );
  expect(scores.accuracy).toBeCloseTo((3 / 4 + 1 / 2) / 2);
  expect(scores.macroF1).toBeCloseTo(((4 / 5 + 1) / 2 + 2 / 3) / 2);
  expect(scores.phases[1]).toEqual({ count: 3, precision: 1, recall: 2 / 3 });
});
