import { expose, type Remote } from 'comlink';
import { messageOf } from '../case/errors';
import type { Naming } from '../case/scene-words';
import type { Operation } from '../case/scenes';
import { readOperations } from '../formats/label-folder';
import { Engine } from '../laptool/engine';
import { factsOf, type ModelFile, readModel, writeModel } from '../laptool/model-file';
import type { LabelledCase } from '../laptool/training/examples';
import { Footage, type Gathered } from '../laptool/training/footage';
import { openFolder } from '../laptool/training/open-folder';
import { Pace } from '../laptool/training/pace';
import { type Outline, outlineOf, planTraining } from '../laptool/training/plan';
import { type Comparison, evaluate, type LearningStage, train } from '../laptool/training/run';
import type { Scores } from '../laptool/training/score';
import type { Settings, Stage } from '../laptool/training/settings';
import { knownToolsOf } from '../laptool/training/start-model';
import { type PhaseModel, readPhaseModel, writePhaseModel } from '../protoflow/model-file';
import type { Helpers } from '../protoflow/training/fit';
import { phasesOf } from '../protoflow/training/material';
import {
  evaluatePhases,
  fittedOf,
  type ModeScores,
  type PhaseComparison,
  trainPhases,
} from '../protoflow/training/run';
import { type PhaseSettings, type PhaseStage, phaseScheduleOf } from '../protoflow/training/settings';
import { featureCache } from '../storage/features';
import { saveCheckpoint, storedCheckpoint } from '../storage/training';
import { outOfGpuMemory, startBackend } from '../tensor/backend';
import type { BackendChoice, Compute } from '../tensor/compute';
import { unusable } from '../tensor/described';
import type { Checkpoint, Coach } from '../tensor/learning';
import type { Source } from '../video/recording';
import { startCnnWorker } from './start-cnn';

const CHECKPOINT_MS = 15_000;
const LEAST_SIZE_FOR_GPU = 128;

/** All that a training needs but the recordings, so that it can be stored. */
export interface Job {
  model: File;
  title: string;
  cases: LabelledCase[];
  settings: Settings;
}

export interface PhaseJob extends Pick<Job, 'model' | 'title'> {
  cases: Operation[];
  settings: PhaseSettings;
}

export interface Means {
  backend: BackendChoice;
  /** By fingerprint. */
  sources: Map<string, Source>;
  /** Whether to use the browser's storage, for features and checkpoints. */
  stores: boolean;
}

export interface Report {
  stage: Stage | PhaseStage;
  done: number;
  total: number;
  /** Those of the steps since the last report. */
  losses?: number[][];
}

export interface TrainingEvents {
  started(compute: Compute): unknown;
  progressed(report: Report): unknown;
}

const pace = new Pace();

async function load(
  file: File,
  backend: BackendChoice,
  { started }: TrainingEvents,
): Promise<{ engine: Engine; model: ModelFile }> {
  const engine = new Engine(backend, startCnnWorker, (compute) => started(compute));
  await engine.started;
  try {
    const model = await readModel(file);
    await engine.load(model);
    return { engine, model };
  } catch (cause) {
    throw unusable(file, cause);
  }
}

function gathering(stage: Stage, events: TrainingEvents): Gathered {
  return async (done, total) => {
    void events.progressed({ stage, done, total });
    await pace.breathe();
    await pace.waitOutPause();
  };
}

async function coachOf(stage: LearningStage | PhaseStage, stores: boolean, events: TrainingEvents): Promise<Coach> {
  let [reported, savedAt] = [0, performance.now()];
  return {
    from: stores ? ((await storedCheckpoint(stage)) as Checkpoint | undefined) : undefined,
    async stepped(losses, total, checkpoint) {
      await pace.breathe();
      const isDue = pace.paused || losses.length === total || performance.now() - savedAt > CHECKPOINT_MS;
      if (stores && isDue) {
        // With no room for a checkpoint, the training itself can still finish.
        await saveCheckpoint(stage, await checkpoint()).catch(() => {});
        savedAt = performance.now();
      }
      void events.progressed({ stage, done: losses.length, total, losses: losses.slice(reported) });
      reported = losses.length;
      await pace.waitOutPause();
    },
  };
}

/** Browsers and tfjs each have their own words for running out of memory. */
async function inMemory<Result>(work: Promise<Result>): Promise<Result> {
  return Promise.race([work, outOfGpuMemory()]).catch((cause: unknown) => {
    if (!/memory|alloc|Aborted\(/i.test(messageOf(cause))) throw cause;
    throw new Error(
      'There is too little memory for this. Close other tabs, or choose fewer cases or a smaller batch.',
      { cause },
    );
  });
}

async function loadPhases(file: File, backend: BackendChoice): Promise<{ compute: Compute; model: PhaseModel }> {
  const compute = await startBackend(backend);
  const model = await readPhaseModel(file).catch((cause: unknown) => {
    throw unusable(file, cause);
  });
  return { compute, model };
}

const api = {
  openFolder,
  readOperations,

  async trainPhases(
    job: PhaseJob,
    { backend, stores }: Omit<Means, 'sources'>,
    events: TrainingEvents,
  ): Promise<PhaseComparison & { file: Blob }> {
    // A small network's steps are hundreds of tiny operations, with little for a GPU to share out.
    const isSmall = phaseScheduleOf(job.settings, 0).hidden < LEAST_SIZE_FOR_GPU;
    const { compute, model: base } = await loadPhases(job.model, backend === 'auto' && isSmall ? 'wasm' : backend);
    void events.started(compute);
    const helpers: Helpers = {
      coach: (stage) => coachOf(stage, stores, events),
      progressed: (stage, done, total) => events.progressed({ stage, done, total }),
      breathe: () => pace.breathe(),
    };
    const { model, comparison } = await inMemory(trainPhases(base, job.cases, job.settings, helpers, job.title));
    return { ...comparison, file: writePhaseModel(model) };
  },

  async evaluatePhases(file: File, operations: Operation[]): Promise<ModeScores & { phases: Naming[] }> {
    const { model } = await loadPhases(file, 'wasm');
    const lessons = operations.map((operation) => ({ ...operation, credit: '' }));
    return { ...(await evaluatePhases(fittedOf(model), lessons, phasesOf(lessons))), phases: phasesOf(lessons) };
  },

  async outline({ model, cases, settings }: Omit<Job, 'title'>): Promise<Outline> {
    const known = knownToolsOf(await readModel(model), settings);
    return outlineOf(planTraining(cases, known, settings), cases, known);
  },

  async train(
    job: Job,
    { backend, sources, stores }: Means,
    events: TrainingEvents,
  ): Promise<Comparison & { file: Blob }> {
    const { engine, model: base } = await load(job.model, backend, events);
    const { cnnMark: cnn } = await factsOf(base);
    const { model, comparison } = await inMemory(
      train(base, job.cases, job.settings, {
        engine,
        footage: new Footage(engine, job.cases, sources),
        cacheOf: stores ? (recording) => featureCache({ recording, cnn }) : undefined,
        gathering: (stage) => gathering(stage, events),
        coach: (stage) => coachOf(stage, stores, events),
        breathe: () => pace.breathe(),
      }),
    );
    return { ...comparison, file: writeModel({ ...model, description: { ...model.description, title: job.title } }) };
  },

  async evaluate(
    file: File,
    cases: LabelledCase[],
    { backend, sources }: Means,
    events: TrainingEvents,
  ): Promise<Scores & { tools: string[] }> {
    const { engine, model } = await load(file, backend, events);
    const scores = await inMemory(
      evaluate(model, cases, new Footage(engine, cases, sources), gathering('features', events)),
    );
    return { ...scores, tools: model.description.tools };
  },

  setPace: (change: Partial<Pick<Pace, 'paused' | 'yielding'>>): void => void Object.assign(pace, change),
};

export type TrainingWorker = Remote<typeof api>;

expose(api);
