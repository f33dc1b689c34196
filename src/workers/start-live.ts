import { wrap } from 'comlink';
import type { LiveWorker } from './live.worker';
import type { MonitorWorker } from './monitor.worker';
import { type Failed, watched } from './start';

export interface Started<Api> {
  remote: Api;
  stop(): void;
}

/** One for each use. Stopping it lets go of the file that it has open. */
export function startLiveWorker(failed: Failed): Started<LiveWorker> {
  const worker = watched(new Worker(new URL('./live.worker.ts', import.meta.url), { type: 'module' }), failed);
  return { remote: wrap(worker), stop: () => worker.terminate() };
}

/** Apart from the recorder, since drawing waits for a GPU that the model may be keeping busy. */
export function startMonitorWorker(failed: Failed): Started<MonitorWorker> {
  const worker = watched(new Worker(new URL('./monitor.worker.ts', import.meta.url), { type: 'module' }), failed);
  return { remote: wrap(worker), stop: () => worker.terminate() };
}
