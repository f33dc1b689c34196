import { wrap } from 'comlink';
import { type Failed, watched } from './start';

export interface Started<Api> {
  remote: Api;
  stop(): void;
}

export function stoppable<Api>(worker: Worker, failed: Failed): Started<Api> {
  return { remote: wrap(watched(worker, failed)) as Api, stop: () => worker.terminate() };
}
