import * as tf from '@tensorflow/tfjs';
import seedrandom from 'seedrandom';
import { at } from '../../case/arrays';
import { matrixOf, vectorOf } from '../../tensor/dense';
import { newGru } from '../../tensor/gru';
import { type Coach, learn } from '../../tensor/learning';
import { checkLoss, cosineSchedule, gradientsOf, Optimiser } from '../../tensor/optimiser';
import { type Tensors, Weights } from '../../tensor/weights';
import type { Mode } from '../decision';
import {
  CHUNK,
  directionsOf,
  inputOf,
  loadSmoother,
  MAX_LOGIT,
  SMOOTHER_UNITS,
  type Smoother,
  smootherLogits,
  viewOf,
} from '../smoother';
import { presenceLoss } from './joint';
import { type Moment, type Noise, simulate } from './noise';

const BATCH = 32;
const RATE = { fresh: 0.006, goingOn: 0.001 };
// Seconds between steps. Most recordings have one, but image sequences are often sparser.
const STRIDES = [1, 1, 1, 1, 1, 1, 2, 3, 4, 4];

/** It starts by repeating the detector's decisions. */
function newSmoother(mode: Mode, tools: number): Tensors {
  const random = seedrandom(mode);
  const directions = directionsOf(mode);
  const widths = [tools + 1, ...SMOOTHER_UNITS.map((units) => units * directions.length)];
  const hidden = at(widths, SMOOTHER_UNITS.length);
  return new Map([
    ...SMOOTHER_UNITS.flatMap((units, layer) =>
      directions.flatMap((suffix) => newGru(`${mode}.gru${layer}`, at(widths, layer), units, random, suffix)),
    ),
    [
      `${mode}.out.weight`,
      matrixOf(tools, hidden + tools + 1, (tool, column) => (column === hidden + tool ? MAX_LOGIT / 2 : 0)),
    ],
    [`${mode}.out.bias`, vectorOf(tools)],
  ]);
}

/** `length` moments from anywhere, with the paper's 10 to 30% dropped. Some run off an end, as a case's first and last do. */
function drawStretch(
  timelines: readonly (readonly Moment[])[],
  length: number,
  random: () => number,
): (Moment | undefined)[] {
  let place = Math.floor(random() * timelines.reduce((sum, moments) => sum + moments.length, 0));
  let index = 0;
  while (place >= at(timelines, index).length) place -= at(timelines, index++).length;
  const moments = at(timelines, index);
  place -= CHUNK;
  const [stride, dropped] = [at(STRIDES, Math.floor(random() * STRIDES.length)), 0.1 + 0.2 * random()];
  return Array.from({ length }, () => {
    do place += stride;
    while (random() < dropped);
    return moments[place];
  });
}

export interface SmootherLesson {
  /** Each video's labels, a moment a second. */
  timelines: readonly (readonly Moment[])[];
  noise: Noise;
  steps: number;
}

/** Goes on from the smoother in `tensors`, for the tools that it covers, or else starts one. */
export async function trainSmoother(
  tensors: Tensors,
  mode: Mode,
  { timelines, noise, steps }: SmootherLesson,
  coach: Coach,
): Promise<Tensors> {
  const goesOn = tensors.has(`${mode}.out.weight`);
  const weights = new Weights(goesOn ? tensors : newSmoother(mode, noise.logits.length), true);
  const smoother = loadSmoother(weights, mode) as Smoother;
  const tools = smoother.out.bias.size;
  const length = viewOf(smoother);
  const optimiser = new Optimiser('adam');

  const step = async (index: number): Promise<number[]> => {
    const random = seedrandom(`${mode} ${index}`);
    const inputs = new Float32Array(length * BATCH * (tools + 1));
    const presence = Array<(number | undefined)[]>(length * BATCH).fill(Array(tools).fill(undefined));
    for (let item = 0; item < BATCH; item++) {
      const stretch = drawStretch(timelines, length, random);
      const moments = stretch.filter((moment) => moment !== undefined);
      const first = stretch.findIndex(Boolean);
      simulate(noise, moments, random).forEach((said, place, all) => {
        const row = (first + place) * BATCH + item;
        inputs.set(inputOf(said, all[place - 1], tools), row * (tools + 1));
        presence[row] = at(moments, place)
          .truth.slice(0, tools)
          .map((value) => (value === undefined ? value : Number(value)));
      });
    }
    const loss = tf.tidy(() => {
      const batch = tf.tensor3d(inputs, [length, BATCH, tools + 1]);
      const { value, gradients } = gradientsOf(
        () => presenceLoss(smootherLogits(smoother, batch).logits, presence),
        [...weights.variables.values()],
      );
      optimiser.step(gradients, RATE[goesOn ? 'goingOn' : 'fresh'] * cosineSchedule(index, steps));
      return value;
    });
    return [...(await loss.data().finally(() => loss.dispose()))].map(checkLoss);
  };
  return learn({ weights, optimisers: [optimiser], steps, step }, coach);
}
