/** A step of each training, by the product's own trainers, with our kernels and with stock ones in turns. */
import * as tf from '@tensorflow/tfjs';
import { withStockKernels } from '../src/benchmark/forward';
import { type Contender, race, standings } from '../src/benchmark/race';
import type { Row } from '../src/benchmark/table';
import { WINDOW_LENGTH } from '../src/case/grid';
import type { ModelFile } from '../src/laptool/model-file';
import { toJpeg } from '../src/laptool/training/augment';
import { DEFAULT_SETTINGS, scheduleOf } from '../src/laptool/training/settings';
import { trainNetwork } from '../src/laptool/training/train-network';
import { planOf } from '../src/protoflow/training/fit';
import { inputsOf, phasesOf } from '../src/protoflow/training/material';
import { DEFAULT_PHASE_SETTINGS } from '../src/protoflow/training/settings';
import { newNetwork, PRETRAINING, runStage } from '../src/protoflow/training/stages';
import { rowsOf } from '../src/tensor/dense';
import type { Coach } from '../src/tensor/learning';
import { tune } from '../src/tensor/webgpu/tuning';
import { operationIn, tripletTable } from '../src/testing/operations';
import { missingKernels } from './peers/missing-kernels';

type Training = (coach: Coach) => Promise<unknown>;

/** Lets a training take one step at each call, and gives that step's losses. */
function stepByStep(train: Training): Contender {
  let done: { resolve(losses: number[]): void; reject(error: unknown): void };
  let go: (() => void) | undefined;
  const stepped: Coach['stepped'] = async (losses) => {
    // Reading anything back waits for the optimiser's own kernels.
    await rowsOf(tf.tidy(() => tf.fill([1, 1], 0).abs() as tf.Tensor2D));
    await new Promise<void>((resolve) => {
      go = resolve;
      done.resolve(losses.at(-1) ?? []);
    });
  };
  return () =>
    new Promise((resolve, reject) => {
      done = { resolve, reject };
      if (go) go();
      else train({ stepped }).catch((error: unknown) => done.reject(error));
    });
}

async function laptool(model: ModelFile, method: 'quick' | 'full', pictures: number): Promise<Training> {
  const schedule = scheduleOf({ ...DEFAULT_SETTINGS, method, ...(method === 'full' && { batch: 1 }) }, 2000, false);
  const features = await rowsOf(tf.randomUniform([200, 960], 0, 1, 'float32', 1));
  const noise = (seed: number): tf.Tensor3D => tf.randomUniform([258, 258, 3], 0, 255, 'float32', seed + 1);
  const jpegs =
    method === 'full' ? await Promise.all(Array.from({ length: pictures }, (_, seed) => toJpeg(noise(seed)))) : [];
  const { tools } = model.description;
  const draw = (random: () => number): { truth: boolean[]; window: Float32Array[] | Blob[] } => {
    const first = Math.floor(random() * 190);
    const stills = Array.from({ length: WINDOW_LENGTH }, (_, step) => jpegs[step % pictures] as Blob);
    return {
      truth: tools.map((_, tool) => tool === first % 3),
      window: method === 'full' ? stills : features.slice(first, first + WINDOW_LENGTH),
    };
  };
  return (coach) => trainNetwork(model, { schedule, draw, knownTools: tools.length, breathe: () => {} }, coach);
}

async function protoflow(size?: number): Promise<Training> {
  const training = await Promise.all([1, 2, 3].map((seed) => operationIn(tripletTable(seed))));
  const settings = { ...DEFAULT_PHASE_SETTINGS, size };
  const helpers = { breathe: () => {}, progressed: () => {}, coach: () => ({ stepped: () => {} }) };
  const plan = planOf({ training, validation: [] } as never, settings, helpers, {
    inputs: inputsOf(training, settings),
    phases: phasesOf(training),
  });
  return (coach) => runStage(newNetwork(plan), PRETRAINING, plan, coach);
}

export const TRAININGS = {
  'LapTool heads, 36 windows': (model: ModelFile) => laptool(model, 'quick', 0),
  'LapTool end to end, 1 picture': (model: ModelFile) => laptool(model, 'full', 1),
  'LapTool end to end, 5 pictures': (model: ModelFile) => laptool(model, 'full', 5),
  'ProtoFlow, 64 graphs, size 16': () => protoflow(),
  'ProtoFlow, 64 graphs, size 128': () => protoflow(128),
};

/** Stock kernels take minutes for five pictures on a software adapter. The bundle has no canvas to make pictures on. */
export const stepsFor = (software: boolean): (keyof typeof TRAININGS)[] =>
  (Object.keys(TRAININGS) as (keyof typeof TRAININGS)[]).filter(
    (name) =>
      !name.includes('picture') ||
      ('OffscreenCanvas' in globalThis && name.includes(software ? '1 picture' : '5 pictures')),
  );

export async function trainingStep(name: keyof typeof TRAININGS, model: ModelFile, software: boolean): Promise<Row> {
  const train = await TRAININGS[name](model);
  const [ours, stock] = [stepByStep(train), stepByStep(train)];
  const fill = await withStockKernels(async () => missingKernels());
  const plainly: Contender = () =>
    withStockKernels(() => {
      fill(true);
      return stock().finally(() => fill(false));
    });
  await ours();
  await plainly();
  // On a software adapter that would take many minutes, so each kernel runs in its first way.
  if (!software) await tune();
  const isQuick = !software && !name.includes('end to end');
  const rules = { rounds: software ? 3 : isQuick ? 9 : 5, warmUps: software ? 0 : isQuick ? 3 : 2, tolerance: 0.02 };
  // Training does not rest between steps, so quick ones are timed several at a time.
  const each = isQuick ? 5 : 1;
  const several = (step: Contender) => async (): Promise<ArrayLike<number>> => {
    for (let count = 1; count < each; count++) await step();
    return step();
  };
  return standings(await race({ Trocar: several(ours), 'Stock tfjs': several(plainly) }, { ...rules, each }));
}
