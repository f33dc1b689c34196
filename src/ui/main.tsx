import '../platform/stand-ins';
import { createRoot } from 'react-dom/client';
import './base.css';
import { startAnalysis } from '../state/analysis';
import { keepForOffline } from '../state/installation';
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
keepForOffline();
void resume();

// The page's own words on not starting stay until the app is drawn, and come back if it falls.
const root = document.getElementById('app') as HTMLElement;
const apology = [...root.children];
const onUncaughtError = (error: unknown): void => {
  reportError(error);
  root.replaceChildren(...apology);
};
createRoot(root, { onUncaughtError }).render(<App />);
