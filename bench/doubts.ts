/** `npm run doubts -- val|test`: how many of the model's errors on a whole operation lie in the top fifth of the queue. */
import { dirname } from 'node:path';
import { at } from '../src/case/arrays';
import { rankDoubts, type Sign, WEIGHTS } from '../src/case/doubts';
import { steadyTable } from '../src/case/frame-table';
import { CHOLECYSTECTOMY, CHOLECYSTECTOMY_TOOLS as TOOLS } from '../src/case/presets';
import { Proposals } from '../src/case/proposals';
import { stillsOf } from './real-data';
import { printTable } from './report';
import { type Line, trocar } from './trocar';

// The whole operations have a frame every 4 s.
const RATE = 0.25;
const split = process.argv[2] ?? 'val';

const truths = stillsOf(split, 'whole');
const lines = trocar<Line>('analyze', dirname(at(truths, 0).path), '--fps', String(RATE));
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
