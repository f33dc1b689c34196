/** Running a training, and what follows it. */
import { proxy } from 'comlink';
import { at, grouped } from '../case/arrays';
import { DIVERGED, messageOf } from '../case/errors';
import type { Comparison } from '../laptool/training/run';
import { makingRoom, storageFault } from '../storage/autosave';
import { takeLock } from '../storage/lock';
import { addModel } from '../storage/models';
import { forgetJob, startJob, storedCheckpoint, storedJob } from '../storage/training';
import { startTrainingWorker } from '../workers/start';
import type { Report } from '../workers/training.worker';
import { backendChoice } from './analysis';
import { download } from './exporting';
import { reopen } from './library';
import { modelFor, type StoredModel } from './models';
import { hint, report } from './notices';
import { chosenOperations } from './phase-training';
import { seekToFrame } from './playback';
import { showScreen } from './screens';
import { useApp } from './store';
import { chosenCases, reachRecordings } from './training-data';
import {
  addSources,
  methodTitleOf,
  type Outcome,
  type PhaseOutcome,
  type Run,
  type ToolJob,
  type TrainingJob,
  useTraining,
} from './training-store';
import { player } from './workers';

const REDRAW_MS = 200;
const PICTURE_WIDTH = 480;

let running: (ReturnType<typeof startTrainingWorker> & { cancel(): void }) | undefined;

/** Gives the worker's reports to the screen, a few times a second. */
function following(): (report: Report) => void {
  const losses: Partial<Record<Report['stage'], number[][]>> = {};
  let [drawnAt, first] = [0, { stage: '', done: 0, at: 0 }];
  return ({ stage, done, total, losses: added }) => {
    const { run } = useTraining.getState();
    const now = performance.now();
    losses[stage] ??= [];
    for (const step of added ?? []) losses[stage].push(step);
    if (stage !== first.stage || run?.paused) first = { stage: run?.paused ? '' : stage, done, at: now };
    if (!run || (now - drawnAt < REDRAW_MS && done < total && !run.paused && stage === run.stage)) return;
    drawnAt = now;
    const secondsLeft =
      done > first.done ? ((now - first.at) / 1000 / (done - first.done)) * (total - done) : undefined;
    useTraining.setState({ run: { ...run, stage, done, total, secondsLeft } satisfies Run, losses: { ...losses } });
  };
}

async function picturesOf({ cases }: ToolJob, { new: { worst } }: Comparison): Promise<Outcome['pictures']> {
  const pictures = new Map<string, Blob>();
  for (const [from, frames] of grouped(worst, (each) => each.from)) {
    const source = useTraining.getState().sources.get(at(cases, from).fingerprint);
    const keep = proxy((frame: number, image: Blob) => void pictures.set(`${from} ${frame}`, image));
    // A frame without its picture still has its place and its labels.
    if (source)
      await player
        .snapshot(
          source,
          frames.map(({ frame }) => frame),
          { type: 'image/jpeg', width: PICTURE_WIDTH },
          keep,
        )
        .catch(() => {});
  }
  return worst.map(({ from, frame }) => pictures.get(`${from} ${frame}`));
}

/** Lists the new model. The one in use stays until the user says otherwise. */
async function keep(job: TrainingJob, file: Blob): Promise<StoredModel> {
  const about = `${methodTitleOf(job)} training${job.target === 'tools' || job.settings.method === 'quick' ? ` from ${job.oldTitle}` : ''}, on ${job.cases.length === 1 ? 'one case' : `${job.cases.length} cases`}`;
  const model = await makingRoom(() => addModel(file, { target: job.target, title: job.title, about })).catch(
    (cause: unknown) => {
      download(`${job.title}.safetensors`, file);
      throw new Error(`The new model could not be stored, so it was downloaded instead. ${storageFault(cause)}`, {
        cause,
      });
    },
  );
  await forgetJob();
  return model;
}

/** Trains in the worker, and gives what is left to do once that has stopped. */
async function trainIn(
  { remote }: NonNullable<typeof running>,
  job: TrainingJob,
): Promise<() => Promise<Outcome | PhaseOutcome>> {
  const means = { backend: backendChoice(), sources: new Map(useTraining.getState().sources), stores: true };
  const events = proxy({ started: () => {}, progressed: following() });
  if (job.target === 'phases') {
    const { file, ...comparison } = await remote.trainPhases(job, means, events);
    return async () => ({ ...comparison, target: 'phases', job, model: await keep(job, file) });
  }
  const { file, ...comparison } = await remote.train(job, means, events);
  return async () => ({
    ...comparison,
    target: 'tools',
    job,
    model: await keep(job, file),
    pictures: await picturesOf(job, comparison),
  });
}

/** One tab trains at a time, since they share the stored checkpoint. */
async function withLock(work: () => Promise<unknown>): Promise<void> {
  const lock = await takeLock('training', false, () => {});
  if (!lock) return report('Another tab is training. Let it finish, or cancel it there.');
  await work().catch((error: unknown) => report(storageFault(error)));
  await lock.release();
}

async function run(job: TrainingJob, isNew: boolean): Promise<void> {
  useApp.setState({ problem: undefined });
  useTraining.setState({
    target: job.target,
    run: { done: 0, total: 0, paused: false },
    losses: {},
    outcome: undefined,
    interrupted: undefined,
  });
  try {
    if (job.target === 'tools') await reachRecordings(job.cases);
    // With no room for checkpoints it can still train.
    if (isNew) await startJob(job).catch(() => {});
    const finish = await new Promise<Awaited<ReturnType<typeof trainIn>> | undefined>((resolve, reject) => {
      running = { ...startTrainingWorker(reject), cancel: () => resolve(undefined) };
      trainIn(running, job).then(resolve, reject);
      // Cancel may have been pressed already.
      if (!useTraining.getState().run) resolve(undefined);
    }).finally(() => running?.stop());
    if (!finish) return await forgetJob();
    useTraining.setState({ outcome: await finish() });
    if (useApp.getState().cover !== 'train') hint('Training has finished. Its results are on the Train screen.');
  } catch (error) {
    // What was learned before a recording went missing, or the GPU was lost, is worth resuming.
    const isResumable =
      messageOf(error) !== DIVERGED &&
      (!isNew || (await storedCheckpoint(job.target === 'tools' ? 'network' : 'pretraining')) !== undefined);
    if (isResumable) useTraining.setState({ interrupted: job });
    else await forgetJob();
    throw error;
  } finally {
    running = undefined;
    useTraining.setState({ run: undefined });
  }
}

export function startTraining(): Promise<void> {
  return withLock(async () => {
    const { target, settings, phaseSettings } = useTraining.getState();
    const model = modelFor(useApp.getState(), target);
    if (!model) throw new Error('No model is loaded to start from.');
    const titleOf = (number: number): string => `${target === 'tools' ? 'My model' : 'My phases'} ${number}`;
    let number = 1;
    while (useApp.getState().models.some(({ title }) => title === titleOf(number))) number++;
    const start = { model: model.file, oldTitle: model.title, title: titleOf(number) };
    await run(
      target === 'tools'
        ? { ...start, target, cases: await chosenCases(), settings }
        : { ...start, target, cases: await chosenOperations(), settings: phaseSettings },
      true,
    );
  });
}

export function resumeTraining(): Promise<void> {
  return withLock(async () => {
    // From storage again, since another tab may have finished it, or begun another.
    const job = (await storedJob()) as TrainingJob | undefined;
    useTraining.setState({ interrupted: undefined });
    if (job) await run(job, false);
  });
}

export function discardTraining(): Promise<void> {
  return withLock(() => forgetJob().then(() => useTraining.setState({ interrupted: undefined })));
}

export function setPaused(paused: boolean): void {
  void running?.remote.setPace({ paused });
  useTraining.setState(({ run: now }) => ({ run: now && { ...now, paused } }));
}

export function cancelTraining(): void {
  running?.cancel();
  useTraining.setState({ run: undefined, losses: {} });
}

/** Opens a library case for correcting, at a frame. */
export async function goToFrame(id: string, frame: number): Promise<void> {
  const summary = useApp.getState().library?.find((each) => each.id === id);
  if (summary && useApp.getState().current?.id !== id) await reopen(summary);
  if (useApp.getState().current?.id !== id) return;
  showScreen('annotate');
  seekToFrame(frame);
}

export function watchTraining(): void {
  storedJob().then(
    (job) => useTraining.setState({ interrupted: job as TrainingJob | undefined }),
    () => {},
  );
  useApp.subscribe(({ current, playing }, before) => {
    if (current?.recording.fingerprint && current !== before.current)
      addSources([[current.recording.fingerprint, current.source]]);
    if (playing !== before.playing) void running?.remote.setPace({ yielding: playing });
  });
}
