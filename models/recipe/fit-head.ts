/** Trains the GRU, FC1 and FC2 on features.py's output with the app's own trainer, and writes a model file. */
import { writeFile } from 'node:fs/promises';
import { Command, Option } from 'commander';
import seedrandom from 'seedrandom';
import { printRows } from '../../bench/report';
import { at, grouped } from '../../src/case/arrays';
import { WINDOW_LENGTH } from '../../src/case/grid';
import { CHOLECYSTECTOMY_TOOLS } from '../../src/case/presets';
import type { BackboneName } from '../../src/laptool/backbones';
import { BACKBONE } from '../../src/laptool/backbones/layers';
import { MODEL_FORMAT, type ModelFile, withTensors, writeModel } from '../../src/laptool/model-file';
import { balance, drawBalanced } from '../../src/laptool/training/balance';
import { calibrated } from '../../src/laptool/training/calibrate';
import { fitGround } from '../../src/laptool/training/fit-ground';
import { scoresOf } from '../../src/laptool/training/score';
import { NETWORKS, type NetworkName } from '../../src/laptool/training/settings';
import { startModel } from '../../src/laptool/training/start-model';
import { type Lesson, trainNetwork } from '../../src/laptool/training/train-network';
import { vectorOf } from '../../src/tensor/dense';
import { agrees } from '../../src/tensor/metrics';
import { useWasm } from '../../src/tensor/wasm/kernels';
import { named } from '../../src/tensor/weights';
import { printingCoach, readTensors, type Scene, scenesIn, timelinesOf, validate } from './material';

const TOOLS = [...CHOLECYSTECTOMY_TOOLS];
// A line moves only if that mends this many validation frames for each unit of the move.
const FRAMES_FOR_A_LOGIT = 4;

const command = new Command()
  .arguments('<backbone> <weights> <features> <out>')
  .addOption(new Option('--network <name>', "which of the paper's").choices(NETWORKS).default('rcnn-lp'))
  .option('--title <text>', 'the name shown in the app', 'Starter')
  .option('--steps <count>', 'of training', Number, 400)
  .option('--rate <rate>', 'of learning, at its peak', Number, 1e-3)
  .parse();
const [backbone, weightsPath, featuresPath, outPath] = command.args as [BackboneName, string, string, string];
const { network, title, steps, rate } = command.opts<{
  network: NetworkName;
  title: string;
  steps: number;
  rate: number;
}>();

await useWasm();
const features = await readTensors(featuresPath);
const [stills, windows] = [scenesIn(features, 'stills'), scenesIn(features, 'windows')];
const seconds = (await timelinesOf('train')).flat();
const scenes = [...stills, ...windows];
const balanced = balance(scenes, Infinity, seedrandom('balance'));

/** A still repeated, as a lone picture is; a made-up sequence; or one cut into another, as when a tool comes or goes. */
const draw: Lesson['draw'] = (random) => {
  const any = <Item>(items: readonly Item[]): Item => at(items, Math.floor(random() * items.length));
  const windowOf = ({ frames }: Scene): Float32Array[] =>
    frames.length < WINDOW_LENGTH || random() < 0.3
      ? Array(WINDOW_LENGTH).fill(any(frames))
      : random() < 0.5
        ? frames
        : frames.toReversed();
  // Half are drawn evenly over the superclasses, as the paper balances; half as they come.
  const scene = random() < 0.5 ? drawBalanced(balanced, random) : any(scenes);
  const cut = random() < 0.3 ? any([1, 2, 3, 4]) : 0;
  return { truth: scene.truth, window: [...windowOf(any(scenes)).slice(0, cut), ...windowOf(scene).slice(cut)] };
};

const bare: ModelFile = {
  description: {
    format: MODEL_FORMAT,
    title,
    backbone,
    input: { size: 224, mean: [0.485, 0.456, 0.406], deviation: [0.229, 0.224, 0.225] },
    tools: TOOLS,
    superclasses: [],
  },
  tensors: new Map([...(await readTensors(weightsPath))].map(([name, tensor]) => [BACKBONE + name, tensor])),
};
// Made-up scenes hold combinations that surgery does not, so the superclasses come from the timelines.
const superclasses = balance(seconds, 1, seedrandom('balance')).superclasses.map(({ tools }) => tools);
let model = startModel(bare, { network, fresh: true }, TOOLS, superclasses);
const schedule = { throughCnn: false, steps, batch: 64, rate, anchor: 0, rehearsal: 0, smootherSteps: 0 };
model = withTensors(
  model,
  await trainNetwork(model, { schedule, draw, knownTools: 0, breathe: () => {} }, printingCoach),
);

// Most validation frames were picked to balance the tools, so each is weighted back to its combination's real share.
const said = (await validate(model, features)).flat();
const real = grouped(seconds, ({ truth }) => `${truth}`);
const picked = grouped(said, ({ truth }) => `${truth}`);
const weighted = said.map((frame) => {
  const [realCount = 0, count = 1] = [real, picked].map((groups) => groups.get(`${frame.truth}`)?.length);
  return { ...frame, weight: (realCount / seconds.length) * (said.length / count) };
});
model = withTensors(model, calibrated(model.tensors, weighted, Infinity));

/** On its training frames FC1 is never in doubt, so FC2 cannot learn there where to draw each line. This moves one. */
async function withBestLine(moves: (members: readonly number[]) => boolean): Promise<ModelFile> {
  const { values } = named(model.tensors, 'fc2.bias');
  let best = { model, right: -Infinity };
  for (const shift of [0, -0.5, 0.5, -1, 1, -1.5, 1.5, -2, 2]) {
    const bias = vectorOf(values.length, (row) => at(values, row) + shift * Number(moves(at(superclasses, row))));
    const moved = withTensors(model, new Map([['fc2.bias', bias]]));
    const frames = (await validate(moved, features)).flat();
    const right =
      frames.filter(({ present, truth }) => agrees(present, truth)).length - FRAMES_FOR_A_LOGIT * Math.abs(shift);
    if (right > best.right) best = { model: moved, right };
  }
  return best.model;
}
for (const tool of model.tensors.has('fc2.bias') ? TOOLS.keys() : [])
  model = await withBestLine((members) => members.includes(tool));

const firstFrames = (some: Scene[]): Float32Array[] => some.map(({ frames }) => at(frames, 0));
model = withTensors(model, await fitGround(model.tensors, firstFrames(stills), firstFrames(scenesIn(features, 'val'))));
printRows(
  `Validation, with ${superclasses.length} superclasses`,
  await scoresOf(model, await validate(model, features), TOOLS),
);
await writeFile(outPath, writeModel(model).stream());
