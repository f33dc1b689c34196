import { startAnalysisWorker, startPhasesWorker, startPlayerWorker } from '../workers/start';
import { report } from './notices';

export const player = startPlayerWorker(report);
export const analyser = startAnalysisWorker(report);
export const phaser = startPhasesWorker(report);
