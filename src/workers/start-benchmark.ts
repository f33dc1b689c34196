import { wrap } from 'comlink';
import type { BenchmarkWorker } from './benchmark.worker';
import { type Failed, watched } from './start';

/** One for each run: stopping it is what cancels the run. */
export function startBenchmarkWorker(failed: Failed): { run: BenchmarkWorker; stop(): void } {
  const worker = watched(new Worker(new URL('./benchmark.worker.ts', import.meta.url), { type: 'module' }), failed);
  return { run: wrap(worker) as BenchmarkWorker, stop: () => worker.terminate() };
}
