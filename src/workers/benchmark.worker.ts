import { expose, type Remote } from 'comlink';
import { measure, type Table } from '../benchmark/own-machine';
import { Engine } from '../laptool/engine';
import { readModel } from '../laptool/model-file';
import type { BackendChoice, Compute } from '../tensor/compute';
import { startCnnWorker } from './start-cnn';

async function run(
  choice: BackendChoice,
  model: File,
  progressed: (share: number) => void,
): Promise<{ compute: Compute; tables: Table[] }> {
  const announced = Promise.withResolvers<Compute>();
  const engine = new Engine(choice, startCnnWorker, announced.resolve);
  await engine.started;
  const compute = await announced.promise;
  return { compute, tables: await measure(engine, compute, await readModel(model), progressed) };
}

export type BenchmarkWorker = Remote<typeof run>;

expose(run);
