/** `npm run accuracy -- val|test [PART…] [--model FILE]`: scores a model on one split of the real data, as Markdown tables. */
import { parseArgs } from 'node:util';
import { frames } from './frames';
import { smoother } from './smoother';
import { adapting, rows } from './stages';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { model: { type: 'string', default: 'starter' } },
});
const [split = 'val', ...parts] = positionals;
for (const [name, run] of Object.entries({ frames, rows, smoother, adapting }))
  if (parts.length === 0 || parts.includes(name)) await run(split, values.model);
