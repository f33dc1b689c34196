/** Trains the GRU, FC1 and FC2 on features.py's output, and writes a whole model file. */
import { openAsBlob } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import * as tf from '@tensorflow/tfjs';
import { Command } from 'commander';
import seedrandom from 'seedrandom';
import { at } from '../../src/case/arrays';
import { WINDOW_LENGTH } from '../../src/case/grid';
import { CHOLECYSTECTOMY_TOOLS } from '../../src/case/vocabulary';
import type { BackboneName } from '../../src/laptool/backbones';
import { type Head, storeHead, superclassLogits } from '../../src/laptool/head';
import { MODEL_FORMAT, weightsOf, writeModel } from '../../src/laptool/model-file';
import {
  type Batch,
  calibrate,
  chooseSuperclasses,
  HeadTrainer,
  newHead,
  windowLogits,
} from '../../src/laptool/train-head';
import { averagePrecision, f1, mean } from '../../src/tensor/metrics';
import { readSafetensors, type TensorFile } from '../../src/tensor/safetensors';
import { registerWasmMatMul } from '../../src/tensor/wasm-matmul';

const BATCH = 64;
const TOOLS = [...CHOLECYSTECTOMY_TOOLS];

const command = new Command()
  .arguments('<backbone> <weights> <features> <out>')
  .option('--title <text>', 'the name shown in the app', 'Starter')
  .option('--units <count>', 'of the GRU', Number, 128)
  .option('--steps <count>', 'of training', Number, 1200)
  .option('--rate <rate>', 'of learning, at the start', Number, 1e-3)
  .parse();
const [backbone, weightsPath, featuresPath, outPath] = command.args as [BackboneName, string, string, string];
const options = command.opts<{ title: string; units: number; steps: number; rate: number }>();

const read = async (path: string): Promise<TensorFile> => readSafetensors(await (await openAsBlob(path)).arrayBuffer());
const stored = weightsOf((await read(featuresPath)).tensors);
const labelsOf = (split: string): number[][] => {
  const { shape, values } = stored(`${split}.tools`);
  return Array.from({ length: at(shape, 0) }, (_, row) =>
    [...TOOLS.keys()].filter((tool) => values[row * TOOLS.length + tool]),
  );
};
const [labels, valLabels] = [labelsOf('train'), labelsOf('val')];
const [, views = 0, channels = 0] = stored('train.features').shape;
const superclasses = chooseSuperclasses(labels);
const members = superclasses.map((superclass) =>
  [...labels.keys()].filter((row) => `${labels[row]}` === `${superclass}`),
);
const random = seedrandom('head');
const below = (count: number): number => Math.floor(random() * count);

/**
 * The real frames are stills, so a window is made of one: repeated, as a lone picture is; in several views, as if the
 * camera moved; or after another picture, as when a tool has just come or gone.
 */
function drawBatch(): Batch {
  const steps = Array.from({ length: WINDOW_LENGTH }, () => new Float32Array(BATCH * channels));
  const tools = Array.from({ length: BATCH }, (_, item) => {
    // Half are drawn evenly over the superclasses, as the paper balances; half as they come.
    const pool = at(members, below(members.length));
    const row = random() < 0.5 ? at(pool, below(pool.length)) : below(labels.length);
    const repeated = random() < 0.3 ? below(views) : undefined;
    const change = repeated === undefined && random() < 0.45 ? 1 + below(WINDOW_LENGTH - 1) : 0;
    const other = below(labels.length);
    steps.forEach((step, index) => {
      const start = ((index < change ? other : row) * views + (repeated ?? below(views))) * channels;
      step.set(stored('train.features').values.subarray(start, start + channels), item * channels);
    });
    return at(labels, row);
  });
  return { steps: steps.map((step) => tf.tensor2d(step, [BATCH, channels])), tools };
}

function validationLogits(head: Head): tf.Tensor2D {
  const features = tf.tensor2d(stored('val.features').values, [valLabels.length, channels]);
  return windowLogits(head, Array(WINDOW_LENGTH).fill(features));
}

function report(head: Head): string {
  const confidences = validationLogits(head).sigmoid();
  const scores = confidences.transpose().arraySync() as number[][];
  const said = [...superclassLogits(head, confidences).argMax(1).dataSync()].map((index) => at(superclasses, index));
  const has = (rows: number[][], tool: number): boolean[] => rows.map((row) => row.includes(tool));
  const percent = (values: number[]): string => (100 * mean(values)).toFixed(1);
  return [
    `mAP ${percent(scores.map((column, tool) => averagePrecision(column, has(valLabels, tool))))}`,
    `macro-F1 ${percent(TOOLS.map((_, tool) => f1(has(said, tool), has(valLabels, tool))))}`,
    `exact match ${percent(said.map((row, index) => Number(`${row}` === `${valLabels[index]}`)))}`,
  ].join(', ');
}

registerWasmMatMul();
await tf.setBackend('wasm');
const head = newHead(channels, options.units, TOOLS.length, superclasses, 1);
const trainer = new HeadTrainer(head, superclasses);
for (let step = 1; step <= options.steps; step++) {
  const rate = (options.rate * (1 + Math.cos((Math.PI * step) / options.steps))) / 2;
  const loss = tf.tidy(() => trainer.step(drawBatch(), rate));
  if (step % 200 === 0) console.log(`step ${step}, loss ${loss.toFixed(3)}; validation ${tf.tidy(() => report(head))}`);
}
const calibrated = { ...head, fc1: calibrate(head.fc1, validationLogits(head), valLabels) };
console.log(`${superclasses.length} superclasses; calibrated on validation: ${report(calibrated)}`);

const backboneWeights = [...(await read(weightsPath)).tensors].map(
  ([name, tensor]) => [`backbone.${name}`, tensor] as const,
);
const model = writeModel({
  description: {
    format: MODEL_FORMAT,
    title: options.title,
    backbone,
    input: { size: 224, mean: [0.485, 0.456, 0.406], deviation: [0.229, 0.224, 0.225] },
    tools: TOOLS,
    superclasses,
  },
  tensors: new Map([...backboneWeights, ...storeHead(calibrated)]),
});
await writeFile(outPath, new Uint8Array(await model.arrayBuffer()));
