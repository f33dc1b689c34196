/** `npm run accuracy -- val|test [analyze options]`: scores `trocar analyze` on the real frames and clips of one split. */
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { at } from '../src/case/arrays';
import { CHOLECYSTECTOMY_TOOLS as TOOLS } from '../src/case/vocabulary';
import { DATA_FOLDER } from '../src/cli/places';
import { averagePrecision, f1, mean } from '../src/tensor/metrics';
import { printTable } from './report';

type Box = [tool: string, left: number, top: number, right: number, bottom: number];

interface Truth {
  set: string;
  tools: string[];
  boxes?: Box[] | null;
}

interface Line {
  file: string;
  frame: number;
  tools: string[];
  scores: Record<string, number>;
  peaks: Record<string, [number, number]>;
}

const [split = 'val', ...options] = process.argv.slice(2);
const linesOf = (text: string): string[] => text.trim().split(/\r?\n/);
const read = (path: string): string => readFileSync(join(DATA_FOLDER, path), 'utf8');

const truths = new Map<string, Truth>();
const inputs = new Set<string>();
for (const line of linesOf(read('frames/index.jsonl'))) {
  const row = JSON.parse(line) as Truth & { path: string; split: string };
  if (row.split !== split || !['boxed', 'whole'].includes(row.set)) continue;
  const path = join(DATA_FOLDER, 'frames', row.path);
  truths.set(`${path} 0`, row);
  inputs.add(dirname(path));
}
const operations = (JSON.parse(read('splits.json')) as { frames: Record<string, number[]> }).frames[split] ?? [];
for (const name of readdirSync(join(DATA_FOLDER, 'clips'))) {
  if (!name.endsWith('.mp4') || !operations.includes(Number(name.slice(3, 5)))) continue;
  const path = join(DATA_FOLDER, 'clips', name);
  inputs.add(path);
  for (const line of linesOf(read(`clips/${name.replace('.mp4', '-tool.txt')}`)).slice(1)) {
    const [frame, ...flags] = line.split('\t');
    truths.set(`${path} ${frame}`, { set: 'clips', tools: TOOLS.filter((_, tool) => flags[tool] === '1') });
  }
}

const output = execFileSync(process.execPath, ['dist/cli/trocar.js', 'analyze', ...inputs, ...options], {
  encoding: 'utf8',
  maxBuffer: 1e9,
});
const all = linesOf(output).flatMap((text) => {
  const said = JSON.parse(text) as Line;
  const truth = truths.get(`${said.file} ${said.frame}`);
  return truth ? [{ said, truth }] : [];
});
if (all.length !== truths.size) throw new Error(`${truths.size} frames are labelled, but ${all.length} were analysed.`);

type Pairs = typeof all;
const percent = (share: number): string => (100 * share).toFixed(1);
const shown = (pairs: Pairs, tool: string): boolean[] => pairs.map(({ truth }) => truth.tools.includes(tool));
const apOf = (pairs: Pairs, tool: string): number =>
  averagePrecision(
    pairs.map(({ said }) => said.scores[tool] ?? 0),
    shown(pairs, tool),
  );
const f1Of = (pairs: Pairs, tool: string): number =>
  f1(
    pairs.map(({ said }) => said.tools.includes(tool)),
    shown(pairs, tool),
  );
const outOf = (hits: boolean[]): string => (hits.length ? `${hits.filter(Boolean).length} of ${hits.length}` : '');

/** For each boxed tool, whether its map's peak lies in one of its boxes. */
function pointing({ said, truth: { boxes } }: Pairs[number]): boolean[] {
  return [...new Set(boxes?.map(([tool]) => tool))].map((tool) => {
    const peak = said.peaks[tool] ?? [];
    const [x, y] = [at(peak, 0), at(peak, 1)];
    return (boxes ?? []).some(
      ([name, left, top, right, bottom]) => name === tool && x >= left && x <= right && y >= top && y <= bottom,
    );
  });
}

const groups = [['boxed', 'whole'], ['boxed'], ['whole'], ['clips']]
  .map((sets) => ({ name: sets.join(' and '), pairs: all.filter(({ truth }) => sets.includes(truth.set)) }))
  .filter(({ pairs }) => pairs.length > 0);

printTable(
  `The ${split} split; means are over the tools that occur`,
  groups.map(({ name, pairs }) => {
    const occurring = TOOLS.filter((tool) => shown(pairs, tool).includes(true));
    return {
      Set: name,
      Frames: pairs.length,
      mAP: percent(mean(occurring.map((tool) => apOf(pairs, tool)))),
      'Macro-F1': percent(mean(occurring.map((tool) => f1Of(pairs, tool)))),
      'Exact match': percent(
        mean(pairs.map(({ said, truth }) => Number(`${said.tools.toSorted()}` === `${truth.tools.toSorted()}`))),
      ),
      'Tool-free, yet a tool is named': outOf(
        pairs.filter(({ truth }) => truth.tools.length === 0).map(({ said }) => said.tools.length > 0),
      ),
      'Peak inside a box': outOf(pairs.flatMap(pointing)),
    };
  }),
);
printTable(
  'Average precision, and frames that show the tool',
  TOOLS.map((tool) => ({
    Tool: tool,
    ...Object.fromEntries(
      groups.map(({ name, pairs }) => {
        const count = shown(pairs, tool).filter(Boolean).length;
        return [name, count ? `${percent(apOf(pairs, tool))} (${count})` : ''];
      }),
    ),
  })),
);
