import { execFileSync } from 'node:child_process';
import which from 'which';

export function hasFfmpeg(purpose: string): boolean {
  const found = which.sync('ffmpeg', { nothrow: true }) !== null;
  if (!found) console.log(`\nSkipping ${purpose}: that needs ffmpeg.`);
  return found;
}

export function ffmpeg(...args: string[]): void {
  execFileSync('ffmpeg', ['-v', 'fatal', '-nostdin', '-y', ...args]);
}
