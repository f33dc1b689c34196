import { wrap } from 'comlink';
import phasesUrl from '../../models/phases.safetensors?url';
import starterUrl from '../../models/starter.safetensors?url';
import type { AnalysisWorker } from './analysis.worker';
import type { PhasesWorker } from './phases.worker';
import type { PlayerWorker } from './player.worker';
import type { PrivacyWorker } from './privacy.worker';
import type { TrainingWorker } from './training.worker';

export type Failed = (error: Error) => void;

export function watched(worker: Worker, failed: Failed): Worker {
  worker.addEventListener('error', (event) =>
    failed(new Error(`A part of Trocar stopped: ${event.message ?? 'it did not load'}.`)),
  );
  return worker;
}

export function startAnalysisWorker(failed: Failed): AnalysisWorker {
  return wrap(watched(new Worker(new URL('./analysis.worker.ts', import.meta.url), { type: 'module' }), failed));
}

export function startPlayerWorker(failed: Failed): PlayerWorker {
  return wrap(watched(new Worker(new URL('./player.worker.ts', import.meta.url), { type: 'module' }), failed));
}

export function startPhasesWorker(failed: Failed): PhasesWorker {
  return wrap(watched(new Worker(new URL('./phases.worker.ts', import.meta.url), { type: 'module' }), failed));
}

export function startPrivacyWorker(failed: Failed): PrivacyWorker {
  return wrap(watched(new Worker(new URL('./privacy.worker.ts', import.meta.url), { type: 'module' }), failed));
}

/** One for each job: stopping it is what cancels the job, and gives its memory back. */
export function startTrainingWorker(failed: Failed): { remote: TrainingWorker; stop(): void } {
  const worker = watched(new Worker(new URL('./training.worker.ts', import.meta.url), { type: 'module' }), failed);
  return { remote: wrap(worker), stop: () => worker.terminate() };
}

export async function fetchStarterModel(target: 'tools' | 'phases' = 'tools'): Promise<File> {
  const response = await fetch(target === 'tools' ? starterUrl : phasesUrl);
  if (!response.ok) throw new Error(`The starter model did not load (HTTP ${response.status}). Reload the page.`);
  return new File([await response.arrayBuffer()], 'starter.safetensors');
}
