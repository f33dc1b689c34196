/** Runs in headless Chromium, where it hands the command line's files to the app's own workers. */
import { proxy } from 'comlink';
import { at } from '../case/arrays';
import type { FrameReading } from '../case/reading';
import type { BackendChoice, Compute } from '../tensor/compute';
import { fingerprint } from '../video/fingerprint';
import type { RecordingInfo, Source } from '../video/recording';
import type { AnalysisWorker } from '../workers/analysis.worker';
import { fetchStarterModel, startAnalysisWorker, startPlayerWorker } from '../workers/start';

/** How the chosen files make a recording: as videos end to end, or as an image sequence. */
export type Arrangement = { kind: 'videos' } | { kind: 'images'; rate: number };

export interface Analysed {
  reading: FrameReading;
  time: number;
  share: number;
}

declare global {
  interface Window {
    trocar: HeadlessApi;
    /** Passes a result to the command line, and settles when it has been dealt with. */
    emit(result: unknown): Promise<void>;
  }
}

const chosen = (): File[] => [...((document.querySelector('input') as HTMLInputElement).files ?? [])];

const sourceOf = (arrangement: Arrangement): Source => ({ ...arrangement, files: chosen() });

// An uncaught error ends the command; a worker that has died would otherwise never answer.
const failed = reportError.bind(window);
let analyser: AnalysisWorker;

const api = {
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
    const { tools } = await analyser.useModel(model);
    return { compute, tools };
  },

  fingerprint: (): Promise<string> => fingerprint(chosen()),

  async analyse({ arrangement, every }: { arrangement: Arrangement; every?: number }): Promise<void> {
    // Not awaited one by one, so that the worker is never idle.
    let emitted: Promise<unknown> = Promise.resolve();
    const take = (reading: FrameReading, time: number, share: number): void => {
      emitted = Promise.all([emitted, window.emit({ reading, time, share } satisfies Analysed)]).then(() => {});
    };
    await analyser.readAll(sourceOf(arrangement), every, proxy(take)).finally(() => emitted);
  },

  async analyseStill(index: number): Promise<FrameReading> {
    const readings: FrameReading[] = [];
    await analyser.readAll(
      { kind: 'images', files: [at(chosen(), index)], rate: 1 },
      1,
      proxy((reading: FrameReading) => readings.push(reading)),
    );
    return at(readings, 0);
  },

  describe: async (): Promise<RecordingInfo> => ({
    ...(await startPlayerWorker(failed).describe(sourceOf({ kind: 'videos' }))),
    index: undefined,
  }),

  frames({ frames, type }: { frames: number[]; type: 'image/png' | 'image/jpeg' }): Promise<void> {
    const take = async (frame: number, image: Blob): Promise<void> =>
      window.emit({ frame, image: new Uint8Array(await image.arrayBuffer()) });
    return startPlayerWorker(failed).snapshot(sourceOf({ kind: 'videos' }), frames, { type }, proxy(take));
  },
};

export type HeadlessApi = typeof api;

window.trocar = api;
