import { wrap } from 'comlink';
import type { LiveWorker } from './live.worker';
import { type Failed, watched } from './start';

/** One for each use. Stopping it lets go of the file that it has open. */
export function startLiveWorker(failed: Failed): { remote: LiveWorker; stop(): void } {
  const worker = watched(new Worker(new URL('./live.worker.ts', import.meta.url), { type: 'module' }), failed);
  return { remote: wrap(worker), stop: () => worker.terminate() };
}
