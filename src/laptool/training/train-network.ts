import * as tf from '@tensorflow/tfjs';
import seedrandom from 'seedrandom';
import { at, sampleOf } from '../../case/arrays';
import { WINDOW_LENGTH } from '../../case/grid';
import { evaluate, type Formula } from '../../tensor/formula';
import { type Coach, learn } from '../../tensor/learning';
import type { Truth } from '../../tensor/metrics';
import { cosineSchedule } from '../../tensor/optimiser';
import { type Tensors, Weights } from '../../tensor/weights';
import { BACKBONE } from '../backbones/layers';
import { detectAll, stackWindows, type Window } from '../detect';
import { loadHead } from '../head';
import type { ModelFile } from '../model-file';
import { augmented } from './augment';
import { landmarksOf } from './fit-ground';
import { JointTrainer, type Target, targetOf } from './joint';
import { LearningCnn } from './learning-cnn';
import type { Schedule } from './settings';

const DECAY = 0.7;

const TOWARDS: Formula = {
  name: 'towards',
  inputs: [1, 1],
  outputs: [1],
  compute: (o, from, to, share) => [o.add(o.mul(o.sub(to, from), share), from)],
};

export interface Lesson {
  schedule: Schedule;
  /** A labelled window, oldest first: its features, or its pictures if the CNN is to learn. */
  draw(random: () => number): { truth: Truth; window: readonly Float32Array[] | readonly Blob[] };
  /** How many of the model's first tools its head knew before. */
  knownTools: number;
  /** Is awaited between the passes of a long step. */
  breathe(): unknown;
}

/** What the model says of the landmarks of its earlier training. Tools that are new were not there. */
async function memoriesOf(model: ModelFile, knownTools: number, length: number): Promise<(Window & Target)[]> {
  const windows = landmarksOf(model.tensors).map((features) => ({
    pooled: Array<Float32Array>(length).fill(features),
  }));
  return (await detectAll(model, windows)).map(({ scores }, index) => ({
    ...at(windows, index),
    presence: scores.map((score, tool) => (tool < knownTools ? score : 0)),
  }));
}

/** Trains the head, and with `throughCnn` the CNN too. Gives the weights that changed. */
export async function trainNetwork(
  model: ModelFile,
  { schedule, draw, knownTools, breathe }: Lesson,
  coach: Coach,
): Promise<Tensors> {
  const { superclasses, backbone, input } = model.description;
  const { steps, batch, decayEvery, anchor } = schedule;
  const weights = new Weights(model.tensors, true);
  const head = loadHead(weights);
  const length = head.gru ? WINDOW_LENGTH : 1;
  const memories = await memoriesOf(model, knownTools, length);
  const cnn = schedule.throughCnn ? new LearningCnn(backbone, weights, breathe) : undefined;
  const trainer = new JointTrainer(head, cnn ? 'sgd' : 'adam');
  const anchors = [...weights.variables]
    .filter(([name]) => anchor > 0 && (knownTools > 0 || name.startsWith(BACKBONE)))
    .map(([name, variable]) => ({ variable, start: weights.fixed(name) }));

  const drawItem = async (random: () => number): Promise<Window & Target> => {
    const { truth, window } = draw(random);
    const target = targetOf(truth, superclasses);
    if (!cnn) return { ...target, pooled: window.slice(-length) as Float32Array[] };
    // A still is repeated through its window, and need go through the CNN only once.
    const jpegs = window.slice(-length) as Blob[];
    const distinct = [...new Set(jpegs)];
    const features = await cnn.encode(await augmented(distinct, input, random));
    return { ...target, pooled: jpegs.map((jpeg) => at(features, distinct.indexOf(jpeg))) };
  };

  const step = async (index: number): Promise<number[]> => {
    const random = seedrandom(`step ${index}`);
    const share = decayEvery ? DECAY ** Math.floor(index / decayEvery) : cosineSchedule(index, steps);
    const items = sampleOf(memories, Math.round(schedule.rehearsal * batch), random);
    for (let item = 0; item < batch; item++) items.push(await drawItem(random));
    const windows = tf.tidy(() => stackWindows(items));
    const losses = await trainer
      .step(windows, items, share * schedule.rate, cnn && ((ofWindows) => cnn.gradients(items, ofWindows)))
      .finally(() => windows.dispose());
    cnn?.forget();
    for (const { variable, start } of anchors)
      tf.tidy(() => variable.assign(at(evaluate(TOWARDS, [variable, start], [share * anchor]), 0)));
    return losses;
  };
  return learn({ weights, optimisers: trainer.optimisers, steps, step }, coach).finally(() => {
    cnn?.dispose();
    tf.dispose(anchors.map(({ start }) => start));
  });
}
