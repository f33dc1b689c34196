import { expose, type Remote, transfer } from 'comlink';
import { pMapIterable } from 'p-map';
import { messageOf } from '../case/errors';
import { chooseFrames, timeOf } from '../case/frame-table';
import { Grid } from '../case/grid';
import type { FrameReading } from '../case/reading';
import { BACKBONES } from '../laptool/backbones';
import { type AnalysisEvents, CaseAnalysis } from '../laptool/case-analysis';
import { Engine, URGENCY } from '../laptool/engine';
import { readModel } from '../laptool/model-file';
import { Sequence } from '../laptool/sequence';
import type { Analyst } from '../player/readings';
import type { BackendChoice, Compute } from '../tensor/compute';
import { openRecording } from '../video/open';
import type { Source } from '../video/recording';
import { startCnnWorker } from './start-cnn';

let engine: Engine;
let analysis: CaseAnalysis | undefined;
let opening = 0;

const api = {
  start(choice: BackendChoice, announce: (compute: Compute) => void): Promise<void> {
    engine = new Engine(choice, startCnnWorker, announce);
    return engine.started;
  },

  async useModel(file: File): Promise<{ title: string; backbone: string; tools: string[] }> {
    await engine.started;
    try {
      const model = await readModel(file);
      await engine.load(model);
      const { title, backbone, tools } = model.description;
      return { title, backbone: BACKBONES[backbone].title, tools };
    } catch (cause) {
      throw new Error(`${file.name} cannot be used as a model. ${messageOf(cause)}`, { cause });
    }
  },

  /** Analyses the grid frames that are not `done` in the background, and answers a player's requests on `port`. */
  async follow(source: Source, done: Uint8Array, port: MessagePort, events: AnalysisEvents): Promise<void> {
    api.unfollow();
    const turn = opening;
    const recording = await openRecording(source);
    if (turn !== opening) return recording.close();
    const followed = new CaseAnalysis(engine, recording, done, events);
    const analyst: Analyst = async (...request) => {
      const reading = await followed.explain(...request);
      return transfer(reading, reading.maps ? [reading.maps] : []);
    };
    expose(analyst, port);
    analysis = followed;
    analysis.setSweeping(true);
  },

  unfollow(): void {
    opening++;
    void analysis?.close();
    analysis = undefined;
  },

  setSweeping: (on: boolean): void => analysis?.setSweeping(on),

  /** Reads frames 0, `every`, 2 × `every`… or else one a second. */
  async readAll(
    source: Source,
    every: number | undefined,
    take: (reading: FrameReading, time: number, share: number) => unknown,
  ): Promise<void> {
    const recording = await openRecording(source);
    const { table } = recording;
    const sequence = new Sequence(recording, new Grid(table));
    try {
      const read = (frame: number): Promise<FrameReading> =>
        engine.run(URGENCY.wholeCase, (network) => sequence.read(network, frame));
      for await (const reading of pMapIterable(chooseFrames(table, every), read, { concurrency: engine.lanes })) {
        await take(reading, timeOf(table, reading.frame), (reading.frame + 1) / table.times.length);
      }
    } finally {
      sequence.close();
      recording.close();
    }
  },
};

export type AnalysisWorker = Remote<typeof api>;

expose(api);
