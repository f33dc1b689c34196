import { transfer, wrap } from 'comlink';
import type { CnnHelper } from '../laptool/cnn';

export function startCnnWorker(): CnnHelper {
  const worker = new Worker(new URL('./cnn.worker.ts', import.meta.url), { type: 'module' });
  // Passed up, so that the page hears of it; a worker that did not load would never answer.
  worker.addEventListener('error', () => reportError(new Error('a worker of the model did not load')));
  const remote = wrap<Omit<CnnHelper, 'dispose'>>(worker);
  return {
    load: (model) => remote.load(model),
    run: (input) => remote.run(transfer(input, [input.values.buffer])),
    dispose: () => worker.terminate(),
  };
}
