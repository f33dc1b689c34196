/** Trains the shipped ProtoFlow with the app's own trainer. It needs a build, to learn how the starter errs. */
import { writeFile } from 'node:fs/promises';
import { Command } from 'commander';
import { writePhaseModel } from '../../src/protoflow/model-file';
import { trainNew } from '../../src/protoflow/training/run';
import { DEFAULT_PHASE_SETTINGS } from '../../src/protoflow/training/settings';
import { useWasm } from '../../src/tensor/wasm/kernels';
import { printingCoach } from './material';
import { helpersOf, jointSplit } from './phase-material';

const [outPath = ''] = new Command().arguments('<out>').parse().args;

await useWasm();
const model = await trainNew(await jointSplit(), DEFAULT_PHASE_SETTINGS, helpersOf(printingCoach), 'Starter');
console.log(model.description.limits);
await writeFile(outPath, writePhaseModel(model).stream());
