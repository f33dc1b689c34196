import type { ExportWorker } from './export.worker';
import type { Failed } from './start';
import { type Started, stoppable } from './stoppable';

/** One for each file, since a long case's can take seconds to write. Stopping it is what cancels that. */
export function startExportWorker(failed: Failed): Started<ExportWorker> {
  return stoppable(new Worker(new URL('./export.worker.ts', import.meta.url), { type: 'module' }), failed);
}
