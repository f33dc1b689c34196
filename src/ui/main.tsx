import { createRoot } from 'react-dom/client';
import './base.css';
import { startAnalysis } from '../state/analysis';
import { lookForSample } from '../state/cases';
import { App } from './shell/app';

startAnalysis();
void lookForSample();
createRoot(document.getElementById('app') as HTMLElement).render(<App />);
