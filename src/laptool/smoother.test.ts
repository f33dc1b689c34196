import { openAsBlob } from 'node:fs';
import fc from 'fast-check';
import seedrandom from 'seedrandom';
import { beforeAll, expect, test } from 'vitest';
import { metricsOf } from '../tensor/metrics';
import { useWasm } from '../tensor/wasm/kernels';
import { Weights } from '../tensor/weights';
import { MODES } from './decision';
import { LiveSmoother } from './live-smoother';
import { readModel } from './model-file';
import { loadSmoother, smoothAll } from './smoother';
import { noiseOf, simulate } from './training/noise';
import { trainSmoother } from './training/train-smoother';

const [GRASPER, HOOK, SCISSORS] = [0, 2, 3];
const shipped = {};

beforeAll(async () => {
  await useWasm();
  const weights = new Weights((await readModel(await openAsBlob('models/starter.safetensors'))).tensors);
  for (const mode of MODES) shipped[mode] = loadSmoother(weights, mode);
});

const stepOf = (scores, time) => ({ time, scores, present: scores.map((score) => score > 0.5) });
/** A minute of grasper and hook, with `changes` from second 30 on. */
const dissection = (...changes) =>
  Array.from({ length: 60 }, (_, time) =>
    stepOf(Object.assign(Array(7).fill(0.01), { [GRASPER]: 0.97, [HOOK]: 0.98 }, changes[time - 30]), time),
  );
const anySteps = fc
  .array(fc.array(fc.constantFrom(0.01, 0.01, 0.3, 0.7, 0.95), { minLength: 7, maxLength: 7 }), {
    minLength: 2,
    maxLength: 70,
    size: 'max',
  })
  .map((rows) => rows.map(stepOf));

test.each(MODES)(
  '%s, the shipped smoother mends a doubtful flicker, and keeps three seconds of scissors',
  async (mode) => {
    const steady = dissection().map(({ present }) => present);
    // Online, a hook that fades could be one that is leaving.
    for (const flicker of [{ [SCISSORS]: 0.6 }, ...(mode === 'offline' ? [{ [HOOK]: 0.45 }] : [])])
      expect(await smoothAll(shipped[mode], dissection(flicker))).toEqual(steady);
    for (const score of [0.85, 0.95]) {
      const smoothed = await smoothAll(
        shipped[mode],
        dissection(...Array(3).fill({ [SCISSORS]: score, [HOOK]: 0.02 })),
      );
      expect(smoothed.slice(30, 33).some((present) => present[SCISSORS])).toBe(true);
      expect(smoothed.slice(35)).toEqual(steady.slice(35));
    }
  },
);

test('online, no decision depends on later frames, and frames as they come get the same ones', async () => {
  await fc.assert(
    fc.asyncProperty(anySteps, async (steps) => {
      const whole = await smoothAll(shipped.online, steps);
      const known = [];
      const live = new LiveSmoother((index) => known[index]);
      for (const [index, step] of steps.entries()) {
        expect(await live.decide(shipped.online, index, step)).toEqual({ present: whole[index], afresh: false });
        known.push(step);
      }
    }),
    { seed: 1, numRuns: 8 },
  );
});

test('after a seek past what is analysed, it says that it starts afresh', async () => {
  const live = new LiveSmoother(() => undefined);
  expect(await live.decide(shipped.online, 500, dissection()[0])).toMatchObject({ afresh: true });
});

const moments = (length) => Array.from({ length }, (_, time) => ({ time, truth: [time % 50 < 25, time % 70 < 30] }));
const spreadAround = (middle) => Array.from({ length: 101 }, (_, rank) => middle + (rank - 50) / 20);
const noiseWith = (lingering) => ({
  logits: Array(2).fill([-1.5, 1.5, -1, 1].map(spreadAround)),
  lingering,
  seconds: 12,
});
// This seed draws our own kind of detector, and not a weaker one.
const detected = (noise, some) =>
  simulate(noise, some, seedrandom('own')).map((step, index) => ({ ...step, ...some[index] }));

test('noise fitted to a detector errs as often, and for as long', () => {
  for (const lingering of [0.1, 0.8]) {
    const fitted = noiseOf([detected(noiseWith(lingering), moments(6000))]);
    expect(Math.abs(fitted.lingering - lingering)).toBeLessThan(0.15);
    const missed = fitted.logits[0][1];
    expect(missed.filter((logit) => logit < 0).length / missed.length).toBeCloseTo(0.2, 1);
  }
});

test('a smoother learns to mend that noise', async () => {
  const noise = noiseWith(0.1);
  const tensors = await trainSmoother(
    new Map(),
    'online',
    { timelines: [moments(2000)], noise, steps: 30 },
    { stepped: () => {} },
  );
  const steps = detected(noise, moments(1000));
  const smoothed = await smoothAll(loadSmoother(new Weights(tensors), 'online'), steps);
  const truths = steps.map(({ truth }) => truth);
  const after = metricsOf(
    smoothed.map((present) => ({ present, scores: [] })),
    truths,
  );
  expect(after.exactMatch).toBeGreaterThan(metricsOf(steps, truths).exactMatch + 0.05);
});
