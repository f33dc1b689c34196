import { createRoot } from 'react-dom/client';
import './base.css';
import { startAnalysis } from '../state/analysis';
import { resume } from '../state/library';
import { startSaving } from '../state/saving';
import { App } from './shell/app';

startAnalysis();
startSaving();
void resume();
createRoot(document.getElementById('app') as HTMLElement).render(<App />);
