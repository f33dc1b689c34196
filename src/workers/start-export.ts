import { wrap } from 'comlink';
import type { ExportWorker } from './export.worker';
import { type Failed, watched } from './start';
import type { Started } from './start-live';

/** One for each file, since a long case's can take seconds to write. Stopping it is what cancels that. */
export function startExportWorker(failed: Failed): Started<ExportWorker> {
  const worker = watched(new Worker(new URL('./export.worker.ts', import.meta.url), { type: 'module' }), failed);
  return { remote: wrap(worker) as ExportWorker, stop: () => worker.terminate() };
}
