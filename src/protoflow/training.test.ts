import { openAsBlob } from 'node:fs';
import * as tf from '@tensorflow/tfjs';
import { expect, test } from 'vitest';
import { toolScene } from '../case/scenes';
import { useWasm } from '../tensor/wasm/kernels';
import { cataractFile, operationIn, tripletTable } from '../testing/operations';
import { readPhaseModel, writePhaseModel } from './model-file';
import { fit, planOf } from './training/fit';
import { inputsOf, phasesOf } from './training/material';
import { evaluatePhases, fittedOf, trainPhases } from './training/run';
import { DEFAULT_PHASE_SETTINGS } from './training/settings';
import { splitLessons } from './training/split';
import { newNetwork, PRETRAINING, runStage } from './training/stages';
import { Workflow } from './workflow';

const QUIET = { coach: () => ({ stepped() {} }), progressed() {}, breathe() {} };
const SMALL = { ...DEFAULT_PHASE_SETTINGS, window: 5, size: 16, steps: 80 };

await useWasm();
const starter = await readPhaseModel(await openAsBlob('models/phases.safetensors'));
const operations = await Promise.all([1, 2, 3].map((seed) => operationIn(tripletTable(seed))));

async function outlineOf(workflow, operation) {
  workflow.set(operation);
  return workflow.outline();
}

test('all four stages learn cataract steps from CAT-SG files, with boxes, and leave no tensor behind', async () => {
  const [unseen, ...cases] = await Promise.all([1, 2, 3, 4].map((seed) => operationIn(cataractFile(seed))));
  const before = tf.memory().numTensors;
  const losses = {};
  const coach = (stage) => ({ stepped: (all) => Object.assign(losses, { [stage]: all }) });
  const { model, comparison } = await trainPhases(
    starter,
    cases,
    { ...SMALL, adjacency: true },
    { ...QUIET, coach },
    'Eyes',
  );
  expect(tf.memory().numTensors).toBe(before);
  for (const loss of [0, 1]) expect(losses.pretraining.at(-1)[loss]).toBeLessThan(losses.pretraining[0][loss]);
  expect(losses['fine-tuning'].at(-1)[2]).toBeGreaterThan(0);
  expect(comparison.old.offline.accuracy).toBe(0);

  const read = await readPhaseModel(writePhaseModel(model));
  expect(read.description.inputs.positions).toBe(true);
  expect(read.description.phases.map(({ name }) => name)).toContain('Hydrodissection');
  expect((await evaluatePhases(fittedOf(read), [unseen], phasesOf([unseen]))).online.accuracy).toBeGreaterThan(0.9);
  const incision = read.description.phases.findIndex(({ name }) => name === 'Incision');
  expect(read.description.prototypes[3 * incision].examples.drawn.edges.map(({ verb }) => verb)).toContain('Cutting');
});

test('a phase with one distinct graph still has K prototypes, and one with none is left out', async () => {
  const [{ words }] = operations;
  const two = {
    words,
    scenes: [...Array(50).fill(toolScene([])), ...Array(50).fill(toolScene(['Hook']))],
    phases: [...Array(50).fill('Preparation'), ...Array(50).fill('ClippingCutting')],
  };
  const { model, comparison } = await trainPhases(starter, [two], { ...SMALL, window: 1, memory: false }, QUIET, '');
  expect(model.description.phases.map(({ id }) => id)).toEqual(['Preparation', 'ClippingCutting']);
  expect(comparison).toMatchObject({ by: 'time', new: { online: { accuracy: 1 } } });
  const { distances } = await outlineOf(await Workflow.tried(await readPhaseModel(writePhaseModel(model))), two);
  expect(distances).toHaveLength(100 * 6);
  expect(distances.every(Number.isFinite)).toBe(true);
});

test('too few labels, and a phase that quick training cannot add, are refused with the reason', async () => {
  const [operation] = operations;
  const one = { ...operation, phases: operation.phases.map(() => 'Preparation') };
  expect(() => splitLessons([one])).toThrow('two phases or more');
  await expect(
    trainPhases(starter, [await operationIn(cataractFile(1))], { ...SMALL, method: 'quick' }, QUIET, ''),
  ).rejects.toThrow('cannot add a phase');
});

test('quick training moves the prototypes towards one case, and leaves the encoder alone', async () => {
  const [operation] = operations;
  // This surgeon calls the clipping part of the dissection before it.
  const own = {
    ...operation,
    phases: operation.phases.map((id) => (id === 'ClippingCutting' ? 'CalotTriangleDissection' : id)),
  };
  const { model, comparison } = await trainPhases(
    starter,
    [own],
    { ...DEFAULT_PHASE_SETTINGS, method: 'quick' },
    QUIET,
    '',
  );
  expect(comparison.new.online.accuracy).toBeGreaterThan(comparison.old.online.accuracy + 0.02);
  expect(model.tensors.get('encoder.0.edge')).toEqual(starter.tensors.get('encoder.0.edge'));
});

test('the plain classifier learns too, and has no prototypes', async () => {
  const baseline = await fit(splitLessons(operations), SMALL, QUIET, true);
  expect(baseline.tensors.has('prototypes')).toBe(false);
  expect((await evaluatePhases(baseline, operations, baseline.phases)).online.accuracy).toBeGreaterThan(0.9);
});

const planFor = (settings, split = splitLessons(operations)) =>
  planOf(split, settings, QUIET, { inputs: inputsOf(operations, settings), phases: phasesOf(operations) });

test('a stage stops early once validation stalls, and one that is resumed ends the same', async () => {
  const plan = planFor({ ...SMALL, steps: 400 });
  // Validation that contradicts the training only gets worse.
  for (const view of plan.validation.flatMap(({ views }) => views)) view.phase = (view.phase + 3) % plan.phases;
  plan.schedule.checkEvery = 4;
  let [from, steps] = [undefined, 0];
  const stepped = async (losses, _, checkpoint) => {
    steps = losses.length;
    if (steps === 6) from = structuredClone(await checkpoint());
  };
  const whole = await runStage(newNetwork(plan), PRETRAINING, plan, { stepped });
  const stoppedAt = steps;
  expect(stoppedAt).toBeLessThan(60);
  expect(await runStage(newNetwork(plan), PRETRAINING, plan, { from, stepped })).toEqual(whole);
  expect(steps).toBe(stoppedAt);
});

test("the paper's sizes take a step in parts, in bounded memory", async () => {
  const plan = planFor(
    { ...DEFAULT_PHASE_SETTINGS, method: 'paper', window: 60, steps: 1 },
    { training: operations, validation: [] },
  );
  let parts = 0;
  const start = newNetwork(plan);
  const { peakBytes } = await tf.profile(async () => {
    const learned = await runStage(start, PRETRAINING, { ...plan, breathe: () => parts++ }, { stepped() {} });
    expect(learned.get('encoder.2.project.weight').shape).toEqual([3 * 512, 1024]);
    expect(learned.get('head.bias').values).not.toEqual(start.get('head.bias').values);
  });
  expect(parts).toBeGreaterThan(4);
  expect(peakBytes).toBeLessThan(600e6);
});

test('after an edit, following an operation gives what reading it afresh does', async () => {
  const [followed, [operation]] = [new Workflow(starter), operations];
  const before = await outlineOf(followed, operation);
  // One edit adds a tool, which the memory carries on; the other changes only what the hook does.
  for (const triplet of ['82', '64']) {
    const edited = await operationIn(tripletTable(1, (second) => second >= 500 && second < 510 && triplet));
    await outlineOf(followed, operation);
    const [after, afresh] = [await outlineOf(followed, edited), await outlineOf(new Workflow(starter), edited)];
    const gapFrom = (other) =>
      after.distances.reduce((most, each, index) => Math.max(most, Math.abs(each - other.distances[index])), 0);
    expect(gapFrom(afresh)).toBeLessThan(1e-3);
    expect(gapFrom(before)).toBeGreaterThan(0.01);
  }
});

test('the starter flags a planted object and ranks it first, and no ordinary change of phase', async () => {
  const workflow = new Workflow(starter);
  expect((await outlineOf(workflow, operations[0])).flags).toEqual([]);
  const { flags } = await outlineOf(
    workflow,
    await operationIn(tripletTable(1, (second) => second >= 200 && second < 210 && '12')),
  );
  expect(flags[0]).toMatchObject({ start: 200, end: 210 });
  expect(flags[0].oddities[0].text).toContain('specimen bag');
});

test('a model whose weights do not fit its description is refused', async () => {
  const { description, tensors } = starter;
  const fewerTools = { ...description, inputs: { ...description.inputs, tools: description.inputs.tools.slice(1) } };
  await expect(Workflow.tried({ description: fewerTools, tensors })).rejects.toThrow('do not fit');
  await expect(
    readPhaseModel(writePhaseModel({ description: { ...description, prototypes: [] }, tensors })),
  ).rejects.toThrow('do not fit its phases');
  await expect(readPhaseModel(await openAsBlob('models/starter.safetensors'))).rejects.toThrow('a model of tools');
});
