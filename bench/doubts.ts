/** `npm run doubts -- val|test`: how many of the model's errors on a whole operation lie in the top fifth of the queue. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { at } from '../src/case/arrays';
import { rankDoubts, type Sign, WEIGHTS } from '../src/case/doubts';
import { steadyTable } from '../src/case/frame-table';
import { Proposals } from '../src/case/proposals';
import { CHOLECYSTECTOMY, CHOLECYSTECTOMY_TOOLS as TOOLS } from '../src/case/vocabulary';
import { DATA_FOLDER } from '../src/cli/places';
import { printTable } from './report';

// The whole operations have a frame every 4 s.
const RATE = 0.25;
const split = process.argv[2] ?? 'val';

const parsed = <Row>(text: string): Row[] =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const truths = parsed<{ path: string; set: string; split: string; frame: number; tools: string[] }>(
  readFileSync(join(DATA_FOLDER, 'frames/index.jsonl'), 'utf8'),
)
  .filter((row) => row.set === 'whole' && row.split === split)
  .sort((a, b) => a.frame - b.frame);
const folder = join(DATA_FOLDER, 'frames', dirname(at(truths, 0).path));
const lines = parsed<{ tools: string[]; scores: Record<string, number> }>(
  execFileSync(process.execPath, ['dist/cli/trocar.js', 'analyze', folder, '--fps', String(RATE)], {
    encoding: 'utf8',
    maxBuffer: 1e9,
  }),
);
if (lines.length !== truths.length)
  throw new Error(`${truths.length} frames are labelled, but ${lines.length} were analysed.`);

const table = steadyTable(lines.length, RATE);
const proposals = new Proposals(table, TOOLS);
for (const [slot, { tools, scores }] of lines.entries()) {
  proposals.add({
    slot,
    scores: TOOLS.map((tool) => scores[tool] ?? 0),
    present: TOOLS.map((tool) => tools.includes(tool)),
  });
}
const isWrong = lines.map(({ tools }, frame) => `${tools.toSorted()}` !== `${at(truths, frame).tools.toSorted()}`);
const errors = isWrong.filter(Boolean).length;

function caught(weights: typeof WEIGHTS): string {
  const top = rankDoubts(proposals, table, CHOLECYSTECTOMY, {}, weights).slice(0, Math.round(lines.length / 5));
  const count = top.filter(({ start }) => isWrong[start]).length;
  return `${count} of ${errors} (${((100 * count) / errors).toFixed(1)}%)`;
}

// Variations are for choosing the weights, so test never shows them.
const signs = split === 'test' ? [] : (['overruled', 'rare', 'flicker'] satisfies Sign[]);
const variations = signs.flatMap((sign) =>
  [0, 0.05, 0.1, 0.2, 0.4].map((weight) => ({
    Weights: `${sign} at ${weight}`,
    Errors: caught({ ...WEIGHTS, [sign]: weight }),
  })),
);
printTable(`Wrong frames in the top fifth of the queue, of ${lines.length} ${split} frames`, [
  { Weights: 'As shipped', Errors: caught(WEIGHTS) },
  ...variations,
]);
