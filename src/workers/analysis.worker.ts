import { expose, type Remote, transfer } from 'comlink';
import type { Interval } from '../case/intervals';
import { type Analysis, Proposals } from '../case/proposals';
import { type AnalysisEvents, CaseAnalysis } from '../laptool/case-analysis';
import { Engine } from '../laptool/engine';
import { factsOf, type ModelFacts, readModel, writeModel } from '../laptool/model-file';
import { type Phaser, type ReadEvents, readAll } from '../laptool/read-all';
import { type FrameMaps, readMaps } from '../lesson/maps';
import type { Analyst } from '../player/readings';
import { type FeatureSet, featureCache } from '../storage/features';
import type { BackendChoice, Compute } from '../tensor/compute';
import { unusable } from '../tensor/described';
import { openRecording } from '../video/open';
import { infoOf, type RecordingEvents, type RecordingInfo, type Source } from '../video/recording';
import { startCnnWorker } from './start-cnn';

let engine: Engine;
let analysis: CaseAnalysis | undefined;
let analyst: Analyst | undefined;
let damaged: RecordingEvents['damaged'] | undefined;
let opening = 0;

const api = {
  start(choice: BackendChoice, announce: (compute: Compute) => void): Promise<void> {
    engine = new Engine(choice, startCnnWorker, announce);
    return engine.started;
  },

  tellOfDamage(listener: RecordingEvents['damaged']): void {
    damaged = listener;
  },

  async useModel(file: File): Promise<ModelFacts> {
    await engine.started;
    try {
      const model = await readModel(file);
      return (await Promise.all([factsOf(model), engine.load(model)]))[0];
    } catch (cause) {
      throw unusable(file, cause);
    }
  },

  async retitled(file: Blob, title: string): Promise<Blob> {
    const model = await readModel(file);
    return writeModel({ ...model, description: { ...model.description, title } });
  },

  /** Analyses the grid frames that `known` lacks in the background, and answers a player's requests on `port`. */
  async follow(
    source: Source,
    known: Analysis,
    set: FeatureSet,
    port: MessagePort,
    events: AnalysisEvents,
  ): Promise<void> {
    api.unfollow();
    const turn = opening;
    const recording = await openRecording(source, { damaged });
    if (turn !== opening) return recording.close();
    const proposals = Proposals.stored(recording.table, known);
    const followed = new CaseAnalysis(engine, recording, proposals, events, featureCache(set));
    analyst = async (...request) => {
      const reading = await followed.explain(...request);
      return transfer(reading, reading.maps ? [reading.maps] : []);
    };
    expose(analyst, port);
    analysis = followed;
    // A live source has no frames but those that it sends.
    analysis.setSweeping(source.kind !== 'none');
  },

  /** Answers requests about the followed case on another port too, as an export with heat maps makes. */
  answerOn(port: MessagePort): void {
    if (!analyst) throw new Error('The model is not ready yet, so there are no heat maps.');
    expose(analyst, port);
  },

  unfollow(): void {
    opening++;
    void analysis?.close();
    analysis = undefined;
    analyst = undefined;
  },

  mapsOf: (source: Source, span: Interval, progressed: (share: number) => unknown): Promise<FrameMaps[]> =>
    readMaps(engine, source, span, progressed),

  setSweeping: (on: boolean): void => analysis?.setSweeping(on),

  /** Given the model's `tools`, it also gives the analysis that the library keeps. */
  async readAll(
    source: Source,
    options: Parameters<typeof readAll>[2],
    events: ReadEvents,
    phaser?: Phaser,
    tools?: string[],
  ): Promise<{ info: RecordingInfo; analysis: Analysis } | undefined> {
    const recording = await openRecording(source, { damaged });
    const proposals = tools && new Proposals(recording.table, tools);
    await readAll(engine, recording, options, events, phaser, proposals).finally(() => recording.close());
    return proposals && { info: infoOf(recording), analysis: proposals.analysis };
  },
};

export type AnalysisWorker = Remote<typeof api>;

expose(api);
