import type { LiveWorker } from './live.worker';
import type { MonitorWorker } from './monitor.worker';
import type { Failed } from './start';
import { type Started, stoppable } from './stoppable';

/** One for each use. Stopping it lets go of the file that it has open. */
export function startLiveWorker(failed: Failed): Started<LiveWorker> {
  return stoppable(new Worker(new URL('./live.worker.ts', import.meta.url), { type: 'module' }), failed);
}

/** Apart from the recorder, since drawing waits for a GPU that the model may be keeping busy. */
export function startMonitorWorker(failed: Failed): Started<MonitorWorker> {
  return stoppable(new Worker(new URL('./monitor.worker.ts', import.meta.url), { type: 'module' }), failed);
}
