import { execFileSync } from 'node:child_process';

export function jsonLines<Row>(text: string): Row[] {
  return text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** What the built command prints. */
export const run = (...args: string[]): string =>
  execFileSync(process.execPath, ['dist/cli/trocar.js', ...args], { encoding: 'utf8', stdio: 'pipe', maxBuffer: 1e9 });

export const trocar = <Row>(...args: string[]): Row[] => jsonLines(run(...args));

/** A line of `trocar analyze`. */
export interface Line {
  file: string;
  frame: number;
  tools: string[];
  phase?: string;
  unfamiliar: boolean;
  scores: Record<string, number>;
  peaks: Record<string, [number, number]>;
}
