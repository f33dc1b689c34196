import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { grouped } from '../src/case/arrays';
import { CHOLECYSTECTOMY_TOOLS as TOOLS } from '../src/case/presets';
import { DATA_FOLDER } from '../src/cli/places';
import { jsonLines } from './trocar';

export type Box = [tool: string, left: number, top: number, right: number, bottom: number];

export interface Still {
  path: string;
  operation: string;
  frame: number;
  tools: string[];
  boxes?: Box[] | null;
}

export const readData = (path: string): string => readFileSync(join(DATA_FOLDER, path), 'utf8');

export function stillsOf(split: string, set: 'boxed' | 'whole'): Still[] {
  return jsonLines<Still & { set: string; split: string }>(readData('frames/index.jsonl'))
    .filter((row) => row.set === set && row.split === split)
    .map((row) => ({ ...row, path: join(DATA_FOLDER, 'frames', row.path) }))
    .sort((a, b) => a.frame - b.frame);
}

/** Each has its labels beside it, as `-tool.txt`. */
export function clipsOf(split: string): string[] {
  const operations: number[] = JSON.parse(readData('splits.json')).frames[split];
  return readdirSync(join(DATA_FOLDER, 'clips'))
    .filter((name) => name.endsWith('.mp4') && operations.includes(Number(name.slice(3, 5))))
    .map((name) => join(DATA_FOLDER, 'clips', name));
}

/** A table of Cholec80's, or of a detector's confidences. */
export function rowsIn(path: string): { frame: number; values: number[] }[] {
  return readFileSync(path, 'utf8')
    .trim()
    .split(/\r?\n/)
    .slice(1)
    .map((line) => {
      const [frame = 0, ...values] = line.trim().split(/\s+/).map(Number);
      return { frame, values };
    });
}

/** A folder of links, laid out for `trocar train` and `trocar evaluate`. */
export function dataFolder(name: string, stills: Still[], clips: string[] = []): string {
  const folder = join('.cache/data', name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const [operation, own] of grouped(stills, (still) => still.operation)) {
    mkdirSync(join(folder, operation));
    for (const { path, frame } of own) symlinkSync(path, join(folder, operation, `${frame}.jpg`));
    const rows = own.map(({ frame, tools }) => [frame, ...TOOLS.map((tool) => Number(tools.includes(tool)))]);
    writeFileSync(
      join(folder, `${operation}-tool.txt`),
      [['Frame', ...TOOLS], ...rows].map((row) => row.join('\t')).join('\n'),
    );
  }
  for (const path of clips.flatMap((clip) => [clip, clip.replace('.mp4', '-tool.txt')]))
    symlinkSync(path, join(folder, basename(path)));
  return folder;
}
