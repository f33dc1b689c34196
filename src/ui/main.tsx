import { createRoot } from 'react-dom/client';
import './base.css';
import { startAnalysis } from '../state/analysis';
import { resume } from '../state/library';
import { startModels } from '../state/models';
import { watchPhases } from '../state/phases';
import { startSaving } from '../state/saving';
import { watchScreening } from '../state/screening';
import { watchTraining } from '../state/training';
import { App } from './shell/app';

startAnalysis();
startModels();
startSaving();
watchPhases();
watchScreening();
watchTraining();
void resume();
createRoot(document.getElementById('app') as HTMLElement).render(<App />);
