import { messageOf } from '../case/errors';
import { startAnalysisWorker, startPlayerWorker } from '../workers/start';
import { useApp } from './store';

export function report(error: unknown): void {
  useApp.setState({ problem: messageOf(error) });
}

export const player = startPlayerWorker(report);
export const analyser = startAnalysisWorker(report);
