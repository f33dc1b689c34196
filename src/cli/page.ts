/** Runs in headless Chromium, where it hands the command line's files to the app's own workers. */
import { proxy } from 'comlink';
import { at } from '../case/arrays';
import { type Interval, itemAt, union } from '../case/intervals';
import { type Operation, toolScene } from '../case/scenes';
import type { Word } from '../case/vocabulary';
import { libraryField } from '../formats/result-file';
import type { Mode } from '../laptool/decision';
import type { Line, Phaser } from '../laptool/read-all';
import type { Comparison } from '../laptool/training/run';
import type { Scores } from '../laptool/training/score';
import { placesIn } from '../protoflow/course';
import type { PhaseFacts } from '../protoflow/facts';
import type { PhaseComparison } from '../protoflow/training/run';
import type { Outline } from '../protoflow/workflow';
import { factsOf, markOf } from '../sources/facts';
import type { BackendChoice, Compute } from '../tensor/compute';
import { fingerprint, sha256 } from '../video/fingerprint';
import type { ImageType } from '../video/picture';
import type { RecordingInfo, Source } from '../video/recording';
import type { AnalysisWorker } from '../workers/analysis.worker';
import type { PhasesWorker } from '../workers/phases.worker';
import {
  fetchStarterModel,
  startAnalysisWorker,
  startPhasesWorker,
  startPlayerWorker,
  startTrainingWorker,
} from '../workers/start';
import type { Job, Means, PhaseJob, Report, TrainingEvents, TrainingWorker } from '../workers/training.worker';
import { emitConcealed, type Leaving } from './page-privacy';

/** How the chosen files make a recording: as videos end to end, or as an image sequence. */
export type Arrangement = { kind: 'videos' } | { kind: 'images'; rate: number };

export type MarkedLine = Line & { isDamaged?: boolean };

export type TrainingNews = Compute | Report;

declare global {
  interface Window {
    trocar: HeadlessApi;
    /** Passes a result to the command line, and settles when it has been dealt with. */
    emit(result: unknown): Promise<void>;
    /** Tells the command line how much of a long recording's frames have been counted. */
    counted(share: number): Promise<void>;
  }
}

const chosen = (): File[] => [...((document.querySelector('input') as HTMLInputElement).files ?? [])];

const sourceOf = (arrangement: Arrangement): Source => ({ ...arrangement, files: chosen() });

// An uncaught error ends the command; a worker that has died would otherwise never answer.
const failed = reportError.bind(window);
const counted = proxy((share: number) => window.counted(share));
let analyser: AnalysisWorker;
let tools: string[] = [];
let modelMark: Promise<string>;
let phases: { worker: PhasesWorker; facts: PhaseFacts };
let folder: Pick<Job, 'model' | 'cases'> & { remote: TrainingWorker; titles: string[]; means: Means };

const trainingEvents = (): TrainingEvents => proxy({ started: window.emit, progressed: window.emit });

const phaseModelOf = (ownModel: boolean): Promise<File> | File =>
  ownModel ? at(chosen(), 0) : fetchStarterModel('phases');

function knowsAny(words: readonly Word[]): boolean {
  const { inputs } = phases.facts;
  return placesIn(inputs.tools, words, 'tool').size + placesIn(inputs.anatomy, words, 'anatomy').size > 0;
}

/** Nothing, if the model of phases knows none of the tools. */
function phaserFor(mode: Mode): Phaser | undefined {
  const { worker, facts } = phases;
  const words = tools.map((name): Word => ({ id: name, name, kind: 'tool', colour: '', definition: '' }));
  if (!knowsAny(words)) return undefined;
  void worker.set({ words, scenes: [] });
  return proxy(async (seconds: boolean[][]) => {
    const online = await worker.append(seconds.map((present) => toolScene(tools.filter((_, tool) => present[tool]))));
    const said = mode === 'online' ? online : [...((await worker.outline())?.chapters ?? [])];
    return said.map((phase) => at(facts.phases, phase).name);
  });
}

const api = {
  async startPhases({ ownModel }: { ownModel: boolean }): Promise<PhaseFacts> {
    const worker = startPhasesWorker(failed);
    phases = { worker, facts: await worker.useModel(await phaseModelOf(ownModel)) };
    return phases.facts;
  },

  /** Nothing, if the model knows none of its objects. It comes as JSON, since Playwright passes many objects slowly. */
  async outline(json: string): Promise<Outline | undefined> {
    const { words, scenes }: Pick<Operation, 'words' | 'scenes'> = JSON.parse(json);
    if (!knowsAny(words)) return undefined;
    await phases.worker.set({ words, scenes: scenes.map((scene) => scene ?? undefined) });
    return phases.worker.outline();
  },

  async trainPhases({
    operations,
    ownModel,
    backend,
    ...job
  }: Pick<PhaseJob, 'title' | 'settings'> & {
    operations: Operation[];
    ownModel: boolean;
    backend: BackendChoice;
  }): Promise<PhaseComparison & { bytes: Uint8Array }> {
    const { remote } = startTrainingWorker(failed);
    const { file, ...comparison } = await remote.trainPhases(
      { ...job, model: await phaseModelOf(ownModel), cases: operations },
      { backend, stores: false },
      trainingEvents(),
    );
    return { ...comparison, bytes: new Uint8Array(await file.arrayBuffer()) };
  },

  async evaluatePhases({
    operations,
    ownModel,
  }: {
    operations: Operation[];
    ownModel: boolean;
  }): ReturnType<TrainingWorker['evaluatePhases']> {
    return startTrainingWorker(failed).remote.evaluatePhases(await phaseModelOf(ownModel), operations);
  },

  async startAnalysis({
    backend,
    ownModel,
  }: {
    backend: BackendChoice;
    ownModel: boolean;
  }): Promise<{ compute?: Compute; tools: string[] }> {
    analyser = startAnalysisWorker(failed);
    let compute: Compute | undefined;
    const started = analyser.start(
      backend,
      proxy((announced: Compute) => {
        compute = announced;
      }),
    );
    const [, model] = await Promise.all([started, ownModel ? at(chosen(), 0) : fetchStarterModel()]);
    modelMark = sha256(model);
    ({ tools } = await analyser.useModel(model));
    return { compute, tools };
  },

  fingerprint: (): Promise<string> => fingerprint(chosen()),

  /** Returns the damaged stretches that it met and, if the result `isKept`, its field `library` as JSON. */
  async analyse({
    arrangement,
    isKept,
    ...options
  }: {
    arrangement: Arrangement;
    isKept: boolean;
    every?: number;
    mode: Mode;
  }): Promise<{ damaged: Interval[]; library?: string }> {
    // Not awaited one by one, so that the worker is never idle.
    let emitted: Promise<unknown> = Promise.resolve();
    const emit = (news: MarkedLine[] | number): void => {
      emitted = Promise.all([emitted, window.emit(news)]).then(() => {});
    };
    let damaged: Interval[] = [];
    await analyser.tellOfDamage(
      proxy((span: Interval) => {
        damaged = union([...damaged, span]);
      }),
    );
    const take = (lines: Line[]): void =>
      emit(lines.map((line) => ({ ...line, isDamaged: !!itemAt(damaged, line.frame) })));
    const source = sourceOf(arrangement);
    const kept = await analyser
      .readAll(source, options, proxy({ take, progressed: emit }), phaserFor(options.mode), isKept ? tools : undefined)
      .finally(() => emitted);
    if (!kept) return { damaged };
    const { info, analysis } = kept;
    const recording = await factsOf(source, info, await markOf(source), source.kind === 'images' ? 'images' : 'file');
    const field = libraryField({ recording, table: info.table, analysis: { ...analysis, model: await modelMark } });
    return { damaged, library: JSON.stringify(field) };
  },

  async analyseStill(index: number): Promise<Line> {
    const lines: Line[] = [];
    const events = { take: (taken: Line[]) => lines.push(...taken), progressed: () => {} };
    await analyser.readAll(
      { kind: 'images', files: [at(chosen(), index)], rate: 1 },
      { mode: 'online' },
      proxy(events),
    );
    return at(lines, 0);
  },

  /** The chosen files are those at `paths`, and then the model if there is one. */
  async openFolder({
    paths,
    backend,
    ownModel,
  }: {
    paths: string[];
    backend: BackendChoice;
    ownModel: boolean;
  }): Promise<void> {
    const { remote } = startTrainingWorker(failed);
    const files = chosen();
    const entries = paths.map((path, index) => ({ path, file: at(files, index) }));
    const { cases } = await remote.openFolder(
      entries,
      proxy(() => {}),
    );
    const sources = new Map(cases.map((each) => [each.fingerprint, each.source]));
    const model = ownModel ? at(files, paths.length) : await fetchStarterModel();
    folder = {
      remote,
      model,
      cases,
      titles: cases.map(({ title }) => title),
      means: { backend, sources, stores: false },
    };
  },

  async train({
    title,
    settings,
  }: Pick<Job, 'title' | 'settings'>): Promise<Comparison & { bytes: Uint8Array; titles: string[] }> {
    const { remote, model, cases, titles, means } = folder;
    const { file, ...comparison } = await remote.train({ model, title, cases, settings }, means, trainingEvents());
    return { ...comparison, titles, bytes: new Uint8Array(await file.arrayBuffer()) };
  },

  async evaluate(): Promise<Scores & { tools: string[]; titles: string[] }> {
    const { remote, model, cases, titles, means } = folder;
    return { ...(await remote.evaluate(model, cases, means, trainingEvents())), titles };
  },

  async describe(): Promise<RecordingInfo> {
    const info = await startPlayerWorker(failed).describe(sourceOf({ kind: 'videos' }), counted);
    return { ...info, index: undefined };
  },

  /** Returns those that are damaged, and were not handed over. */
  frames({ frames, type }: { frames: number[]; type: ImageType }): Promise<number[]> {
    const take = async (frame: number, image: Blob): Promise<void> =>
      window.emit({ frame, image: new Uint8Array(await image.arrayBuffer()) });
    return startPlayerWorker(failed).snapshot(sourceOf({ kind: 'videos' }), frames, { type }, proxy(take), counted);
  },

  concealed: (leaving: Leaving): Promise<string[]> => emitConcealed(sourceOf({ kind: 'videos' }), leaving),
};

export type HeadlessApi = typeof api;

window.trocar = api;
