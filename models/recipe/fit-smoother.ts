/** Gives a model its smoothers: Cholec80's training timelines, under noise like the model's own validation errors. */
import { openAsBlob } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { Command } from 'commander';
import seedrandom from 'seedrandom';
import { printRows } from '../../bench/report';
import { at } from '../../src/case/arrays';
import { MODES } from '../../src/laptool/decision';
import { readModel, withTensors, writeModel } from '../../src/laptool/model-file';
import { noiseOf, simulate } from '../../src/laptool/training/noise';
import { scoresOf } from '../../src/laptool/training/score';
import { trainSmoother } from '../../src/laptool/training/train-smoother';
import { useWasm } from '../../src/tensor/wasm/kernels';
import { printingCoach, readTensors, timelinesOf, validate } from './material';

const command = new Command()
  .arguments('<model> <features> <out>')
  .option('--steps <count>', 'of training', Number, 1200)
  .parse();
const [modelPath, featuresPath, outPath] = command.args as [string, string, string];
const { steps } = command.opts<{ steps: number }>();

await useWasm();
let model = await readModel(await openAsBlob(modelPath));
const { tools } = model.description;
const said = await validate(model, await readTensors(featuresPath));
const noise = noiseOf(said);
console.log(`${noise.lingering} of an error's variance lingers, for ${noise.seconds} s`);
const lesson = { timelines: await timelinesOf('train'), noise, steps };
for (const mode of MODES) model = withTensors(model, await trainSmoother(model.tensors, mode, lesson, printingCoach));
await writeFile(outPath, writeModel(model).stream());

const simulated = (await timelinesOf('val')).map((seconds, index) =>
  simulate(noise, seconds, seedrandom(`val ${index}`)).map((step, second) => ({ ...at(seconds, second), ...step })),
);
printRows('Validation timelines, under that noise', await scoresOf(model, simulated, tools));
for (const frames of said)
  printRows(`Validation operation ${at(frames, 0).from}`, await scoresOf(model, [frames], tools));
