/** From labelled operations to a network, and the smoothing that suits it. */
import { at } from '../../case/arrays';
import type { Naming } from '../../case/scene-words';
import type { Coach } from '../../tensor/learning';
import { own } from '../../tensor/owned';
import { type Tensors, Weights, withPrefix } from '../../tensor/weights';
import { type Chaptering, changesIn, chaptersOf, likeliest } from '../chapters';
import type { Course } from '../course';
import type { Inputs } from '../inputs';
import { type Encoding, encodeAll, loadEncoder } from '../network';
import { inputsOf, type Lesson, type Material, materialOf, phasesOf } from './material';
import { scorePhases } from './score';
import { type PhaseSettings, type PhaseStage, phaseScheduleOf } from './settings';
import type { Split } from './split';
import {
  BASELINE,
  classifierOf,
  FINE_TUNING,
  newNetwork,
  type Plan,
  PRETRAINING,
  runStage,
  withPrototypes,
} from './stages';

export interface Helpers {
  coach(stage: PhaseStage): Coach | Promise<Coach>;
  /** Told of work that has no losses to show. */
  progressed(stage: PhaseStage, done: number, total: number): unknown;
  breathe(): unknown;
}

/** Enough of a model to name phases. */
export interface Fitted {
  inputs: Inputs;
  phases: Naming[];
  tensors: Tensors;
  chaptering: Chaptering;
}

export function planOf(
  { training, validation }: Split,
  settings: PhaseSettings,
  { breathe }: Helpers,
  { inputs, phases }: Pick<Fitted, 'inputs' | 'phases'>,
): Plan {
  const materials = (lessons: Lesson[]): Material[] => lessons.map((lesson) => materialOf(lesson, inputs, phases));
  const taught = materials(training);
  const schedule = phaseScheduleOf(
    settings,
    taught.reduce((sum, { views }) => sum + views.length, 0),
  );
  return {
    ...settings,
    inputs,
    phases: phases.length,
    schedule,
    training: taught,
    validation: materials(validation),
    breathe,
  };
}

/** Every second that has a scene. A network with no prototypes answers by its head. */
async function readCourse(
  tensors: Tensors,
  course: Course,
  breathe?: () => unknown,
): Promise<(Encoding | undefined)[]> {
  const weights = new Weights(tensors);
  const network = own(() => ({
    encoder: loadEncoder(weights),
    classify: classifierOf(weights, weights.has('prototypes')),
  }));
  const views = course.frames.flatMap((frame, second) => (frame ? { course, second } : []));
  const encodings = await encodeAll(network.encoder, network.classify, views, breathe).finally(network.dispose);
  let next = 0;
  return course.frames.map((frame) => frame && at(encodings, next++));
}

export interface Read {
  labels: number[];
  encodings: (Encoding | undefined)[];
}

export async function readAll<Each extends Material>(
  tensors: Tensors,
  materials: readonly Each[],
  breathe?: () => unknown,
): Promise<(Each & Read)[]> {
  const read: (Each & Read)[] = [];
  for (const material of materials)
    read.push({ ...material, encodings: await readCourse(tensors, material.course, breathe) });
  return read;
}

export const chaptersIn = (chaptering: Chaptering, { encodings }: Read): Int16Array =>
  chaptersOf(
    chaptering,
    encodings.map((each) => each?.probabilities),
  );

/** Each second by itself, as the paper scores it, and smoothed into chapters. */
export function answersIn(chaptering: Chaptering, read: Read): Record<'online' | 'offline', Int16Array> {
  return {
    online: Int16Array.from(read.encodings, (each) => (each ? likeliest(each.probabilities) : -1)),
    offline: chaptersIn(chaptering, read),
  };
}

/** The weight and lag that do best on the held-out seconds. */
function bestChaptering(plan: Plan, validated: Read[]): Chaptering {
  const changes = changesIn(
    plan.training.filter(({ lesson }) => !lesson.spoiled).map(({ labels }) => labels),
    plan.phases,
  );
  const tried = [0.1, 0.05, 0.2, 0.5].flatMap((weight) =>
    [4, 0, 8].map((lag) => {
      const chaptering = { changes, weight, lag };
      const { accuracy, macroF1 } = scorePhases(
        validated.map((each) => ({ labels: each.labels, said: chaptersIn(chaptering, each) })),
        plan.phases,
      );
      return { chaptering, merit: accuracy + macroF1 };
    }),
  );
  return tried.reduce((best, each) => (each.merit > best.merit ? each : best)).chaptering;
}

/** ProtoFlow from new weights or, as a `baseline`, the plain GATv2 classifier, with as many steps in all. */
export async function fit(
  split: Split,
  settings: PhaseSettings,
  helpers: Helpers,
  baseline = false,
): Promise<Fitted & { plan: Plan; validated: (Material & Read)[] }> {
  const [inputs, phases] = [inputsOf(split.training, settings), phasesOf(split.training)];
  const plan = planOf(split, settings, helpers, { inputs, phases });
  let tensors = newNetwork(plan);
  if (baseline) {
    const schedule = { ...plan.schedule, steps: 2 * plan.schedule.steps };
    tensors = await runStage(tensors, BASELINE, { ...plan, schedule }, await helpers.coach('pretraining'));
  } else {
    tensors = await runStage(tensors, PRETRAINING, plan, await helpers.coach('pretraining'));
    await helpers.progressed('clustering', 0, 1);
    tensors = await runStage(
      await withPrototypes(tensors, plan),
      FINE_TUNING,
      plan,
      await helpers.coach('fine-tuning'),
    );
    await helpers.progressed('describing', 0, 1);
  }
  const kept = withPrefix(tensors, 'encoder.', baseline ? 'head.' : 'prototypes');
  const validated = await readAll(kept, plan.validation, plan.breathe);
  return { inputs, phases, tensors: kept, chaptering: bestChaptering(plan, validated), plan, validated };
}
