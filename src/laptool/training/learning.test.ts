import * as tf from '@tensorflow/tfjs';
import seedrandom from 'seedrandom';
import { beforeAll, expect, test } from 'vitest';
import { matrixOf, stackRows, vectorOf } from '../../tensor/dense';
import { useWasm } from '../../tensor/wasm/kernels';
import { Weights } from '../../tensor/weights';
import { decide, sigmoid } from '../decision';
import { detectAll, stackWindows } from '../detect';
import { loadGround, strangeness } from '../ground';
import { loadHead } from '../head';
import { withTensors } from '../model-file';
import { calibrated } from './calibrate';
import { fitGround } from './fit-ground';
import { BETA, JointTrainer, targetOf } from './joint';
import { NETWORKS } from './settings';
import { networkOf, startModel } from './start-model';
import { trainNetwork } from './train-network';

const TOOLS = ['A', 'B', 'C'];
const SUPERCLASSES = [[], [0], [1], [0, 2]];
const BARE = { description: { backbone: 'mobilenet-v3', tools: [], superclasses: [] }, tensors: new Map() };
const SCHEDULE = { throughCnn: false, steps: 40, batch: 8, rate: 0.005, anchor: 0, rehearsal: 0 };
const fresh = (network = 'rcnn-lp') => startModel(BARE, { network, fresh: true }, TOOLS, SUPERCLASSES);

/** Each tool lights forty channels of its own. */
const featuresOf = (members, random) =>
  new Float32Array(960).map(
    (_, channel) => Number(members.includes(Math.floor(channel / 40))) + 0.2 * (random() - 0.5),
  );
const itemOf = (members, random, tools = TOOLS) => ({
  truth: tools.map((_, tool) => members.includes(tool)),
  window: Array.from({ length: 5 }, () => featuresOf(members, random)),
});
const lessonOf = (combinations, more = {}, tools = TOOLS) => ({
  schedule: { ...SCHEDULE, ...more },
  draw: (random) => itemOf(combinations[Math.floor(random() * combinations.length)], random, tools),
  knownTools: more.knownTools ?? 0,
});
const trained = async (model, lesson, coach = { stepped: () => {} }) =>
  withTensors(model, await trainNetwork(model, lesson, coach));
const saidOf = (model, combinations) =>
  detectAll(
    model,
    combinations.map((members) => ({ pooled: itemOf(members, seedrandom('unseen')).window })),
  );
const decisionsOf = async (model, combinations) =>
  (await saidOf(model, combinations)).map(({ present }) => [...present.keys()].filter((tool) => present[tool]));

beforeAll(useWasm);

test.each(NETWORKS)('%s learns which features mean which tools, and leaves no tensor behind', async (network) => {
  const before = tf.memory().numTensors;
  const model = await trained(
    fresh(network),
    lessonOf(SUPERCLASSES, { steps: 60, rate: network.startsWith('r') ? 0.005 : 0.02 }),
  );
  expect(networkOf(model)).toBe(network);
  expect(await decisionsOf(model, SUPERCLASSES)).toEqual(SUPERCLASSES);
  expect(tf.memory().numTensors).toBe(before);
});

/** How far one step moves each layer, under the losses that `target` has. */
async function movement(optimiser, target) {
  const model = fresh();
  const weights = new Weights(model.tensors, true);
  const windows = stackWindows([{ pooled: itemOf([0], seedrandom('1')).window }]);
  await new JointTrainer(loadHead(weights), optimiser).step(windows, [target], 0.01);
  const learned = await weights.learned();
  const moved = (name) =>
    learned
      .get(name)
      .values.reduce(
        (most, value, index) => Math.max(most, Math.abs(value - model.tensors.get(name).values[index])),
        0,
      );
  return { gru: moved('gru.weight_ih_l0'), fc1: moved('fc1.weight') + moved('fc1.bias'), fc2: moved('fc2.bias') };
}

test.each(['sgd', 'adam'])(
  'under %s, the decision loss leaves FC1 untouched, and the tool loss FC2',
  async (optimiser) => {
    const { presence, allowed } = targetOf([true, false, false], SUPERCLASSES);
    const byDecision = await movement(optimiser, { presence: Array(3).fill(undefined), allowed });
    expect(byDecision.fc1).toBe(0);
    expect(Math.min(byDecision.gru, byDecision.fc2)).toBeGreaterThan(1e-5);
    const byTools = await movement(optimiser, { presence });
    expect(byTools.fc2).toBe(0);
    expect(Math.min(byTools.gru, byTools.fc1)).toBeGreaterThan(1e-4);
    // Adam's first step is as long as its rate, whatever the size of the loss.
    if (optimiser === 'adam') expect(byDecision.gru / byTools.gru).toBeCloseTo(BETA, 3);
  },
);

test('a training resumed from a checkpoint ends with the very same weights', async () => {
  const lesson = lessonOf(SUPERCLASSES, { steps: 8 });
  const saved = {};
  const stepped = async (losses, _, checkpoint) => {
    if (losses.length === 3) saved.from = structuredClone(await checkpoint());
  };
  const whole = await trained(fresh(), lesson, { stepped });
  const steps = [];
  const resumed = await trained(fresh(), lesson, { ...saved, stepped: (losses) => steps.push(losses.length) });
  expect(steps).toEqual([4, 5, 6, 7, 8]);
  const gaps = [...whole.tensors].map(([name, { values }]) =>
    values.reduce((most, value, index) => Math.max(most, Math.abs(value - resumed.tensors.get(name).values[index])), 0),
  );
  expect(Math.max(...gaps)).toBeLessThan(1e-6);
});

test('a diverged loss gets its cause', async () => {
  await expect(trained(fresh('cnn'), lessonOf(SUPERCLASSES, { rate: 1e6 }))).rejects.toThrow('diverged');
});

test('a new tool is learned from frames that lack the old ones, and those are not forgotten', async () => {
  const random = seedrandom('ground');
  const seen = Array.from({ length: 200 }, (_, index) => featuresOf(SUPERCLASSES[index % 4], random));
  let old = await trained(fresh(), lessonOf(SUPERCLASSES, { steps: 60 }));
  old = withTensors(old, await fitGround(old.tensors, seen, seen));
  const tools = [...TOOLS, 'D'];
  const grown = startModel(old, { network: 'rcnn-lp', fresh: false }, tools, [[], [3]]);
  const [before, after] = await Promise.all([old, grown].map((model) => saidOf(model, SUPERCLASSES)));
  expect(after.map(({ scores }) => scores.slice(0, 3))).toEqual(
    before.map(({ scores }) => scores.map((score) => expect.closeTo(score, 5))),
  );

  const all = [...SUPERCLASSES, [3]];
  const held = await trained(
    grown,
    lessonOf([[], [3]], { steps: 80, rate: 0.01, anchor: 0.02, rehearsal: 0.5, knownTools: 3 }, tools),
  );
  expect(await decisionsOf(held, all)).toEqual(all);
  const loose = await trained(grown, lessonOf([[], [3]], { steps: 80, rate: 0.01, knownTools: 3 }, tools));
  expect(await decisionsOf(loose, all)).not.toEqual(all);
});

test('features off the training ground are beyond its limit, until they are trained on', async () => {
  const random = seedrandom('ground');
  const some = (members) => Array.from({ length: 150 }, () => featuresOf(members, random));
  const shareBeyond = (tensors, rows) => {
    const { basis, limit } = loadGround(new Weights(tensors));
    return strangeness(basis, stackRows(rows)).greater(limit).toFloat().mean().arraySync();
  };
  const ground = await fitGround(new Map(), some([0]), some([0]));
  expect(shareBeyond(ground, some([0]))).toBeLessThan(0.15);
  expect(shareBeyond(ground, some([9]))).toBe(1);
  const wider = await fitGround(ground, some([9]), some([9]));
  expect(shareBeyond(wider, [...some([0]), ...some([9])])).toBeLessThan(0.1);
});

test('calibration brings confidence to how often it is right, and leaves alone a tool that is never seen', () => {
  const frames = Array.from({ length: 2000 }, (_, row) => ({
    logits: [row % 20 < 10 ? 5 : -5, 0],
    truth: [row % 20 < 8 || row % 20 === 19, false],
  }));
  const tensors = calibrated(
    new Map([
      ['fc1.weight', matrixOf(2, 1, () => 1)],
      ['fc1.bias', vectorOf(2)],
    ]),
    frames,
    1,
  );
  const [[slope], [shift, unseen]] = ['fc1.weight', 'fc1.bias'].map((name) => tensors.get(name).values);
  expect([5, -5].map((logit) => sigmoid(slope * logit + shift))).toEqual([
    expect.closeTo(0.8, 1.7),
    expect.closeTo(0.1, 1.7),
  ]);
  expect(unseen).toBe(0);
});

test('a combination that FC2 never saw stands if FC1 is confident of it, and otherwise gives way', () => {
  expect(decide(SUPERCLASSES, [0.95, 0.9, 0.02], 1)).toEqual([true, true, false]);
  expect(decide(SUPERCLASSES, [0.95, 0.6, 0.02], 1)).toEqual([true, false, false]);
});
