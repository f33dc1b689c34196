/**
 * `npm run accuracy -- val|test [PART…] [--model FILE] [--phase-model FILE]`: scores the models on one split of the real
 * data, as Markdown tables. The parts that train ProtoFlow run only when they are named.
 */
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { useWasm } from '../../src/tensor/wasm/kernels';
import { few, phases, rare, seeds, windows } from '../phases/accuracy';
import { frames } from './frames';
import { smoother } from './smoother';
import { adapting, rows } from './stages';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    model: { type: 'string', default: 'starter' },
    'phase-model': { type: 'string', default: 'models/phases.safetensors' },
  },
});
const [split = 'val', ...parts] = positionals;
const USUAL = { frames, rows, smoother, adapting, phases };
await useWasm();
for (const [name, run] of Object.entries({ ...USUAL, seeds, windows, few, rare }))
  if (parts.length === 0 ? name in USUAL : parts.includes(name))
    await run(z.enum(['val', 'test']).parse(split), values.model, values['phase-model']);
