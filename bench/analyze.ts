import { execFileSync } from 'node:child_process';
import { basename } from 'node:path';
import { median, printTable, spread } from './report';

const RUNS = 3;

function trocar(...args: string[]): string {
  return execFileSync(process.execPath, ['dist/cli/trocar.js', ...args], {
    encoding: 'utf8',
    stdio: 'pipe',
    maxBuffer: 1e9,
  });
}

export function analyzeSpeed(video: string): void {
  const { duration } = JSON.parse(trocar('info', video)) as { duration: number };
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
