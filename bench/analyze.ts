import { basename } from 'node:path';
import { at } from '../src/case/arrays';
import { median, printTable, spread } from './report';
import { trocar } from './trocar';

const RUNS = 3;

export function analyzeSpeed(video: string): void {
  const { duration } = at(trocar<{ duration: number }>('info', video), 0);
  const seconds = Array.from({ length: RUNS }, () => {
    const started = performance.now();
    trocar('analyze', video);
    return (performance.now() - started) / 1000;
  });
  printTable('trocar analyze, start-up included', [
    {
      Video: `${basename(video)}, ${duration.toFixed(0)} s`,
      Seconds: spread(seconds, 1),
      'Times real time': (duration / median(seconds)).toFixed(1),
    },
  ]);
}
