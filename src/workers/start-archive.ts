import { wrap } from 'comlink';
import type { ArchiveWorker } from './archive.worker';
import { type Failed, watched } from './start';

export function startArchiveWorker(failed: Failed): ArchiveWorker {
  return wrap(watched(new Worker(new URL('./archive.worker.ts', import.meta.url), { type: 'module' }), failed));
}
