/** A whole training, and a whole evaluation. */
import { at, grouped } from '../../case/arrays';
import type { FrameFeatures } from '../../case/reading';
import type { Coach } from '../../tensor/learning';
import { withPrefix } from '../../tensor/weights';
import { MODES, type Mode } from '../decision';
import { type Detection, detectAll, windowFrom } from '../detect';
import type { Engine } from '../engine';
import { type ModelFile, withTensors } from '../model-file';
import { drawBalanced } from './balance';
import { calibrated } from './calibrate';
import { type Example, examplesOf, type LabelledCase } from './examples';
import { fitGround } from './fit-ground';
import type { CacheOf, Footage, Gathered, WindowOf } from './footage';
import { noiseOf } from './noise';
import { type Plan, planTraining } from './plan';
import { type Scores, scoresOf } from './score';
import type { Settings, Stage } from './settings';
import { knownToolsOf, startModel } from './start-model';
import { trainNetwork } from './train-network';
import { trainSmoother } from './train-smoother';

// Less than this says too little of how tools come and go.
const LEAST_SMOOTHER_SECONDS = 600;

export type LearningStage = 'network' | Mode;

export interface Workbench {
  engine: Engine;
  footage: Footage;
  /** For the starting model's CNN. */
  cacheOf?: CacheOf;
  gathering(stage: Stage): Gathered;
  coach(stage: LearningStage): Promise<Coach>;
  breathe(): unknown;
}

export interface Comparison {
  tools: string[];
  by: Plan['by'];
  old: Scores;
  new: Scores;
  remarks: string[];
}

const byCase = (examples: readonly Example[]): Example[][] => [...grouped(examples, ({ from }) => from).values()];

async function detectIn(
  model: ModelFile,
  examples: readonly Example[],
  windowOf: WindowOf<FrameFeatures>,
): Promise<(Example & Detection)[]> {
  const windows = examples.map(windowOf).map(windowFrom);
  return (await detectAll(model, windows)).map((detection, index) => ({ ...at(examples, index), ...detection }));
}

/** The engine holds `base` at the start. */
export async function train(
  base: ModelFile,
  cases: readonly LabelledCase[],
  settings: Settings,
  { engine, footage, cacheOf, gathering, coach, breathe }: Workbench,
): Promise<{ model: ModelFile; comparison: Comparison }> {
  const known = knownToolsOf(base, settings);
  const { tools, by, balanced, training, validation, calibration, schedule, remarks } = planTraining(
    cases,
    known,
    settings,
  );
  const kept = balanced.superclasses.flatMap((superclass) => superclass.kept);
  const checked = [...validation, ...calibration];
  const pictures = schedule.throughCnn && (await footage.pictures(kept, base.description.input, gathering('pictures')));
  let features = await footage.features(pictures ? validation : [...checked, ...kept], gathering('features'), cacheOf);
  const superclasses = balanced.superclasses
    .map((superclass) => ({ ...superclass, kept: footage.intact(superclass.kept) }))
    .filter((superclass) => superclass.kept.length > 0);
  if (superclasses.length === 0) throw new Error('The recordings are damaged wherever they are labelled.');
  const lost = kept.length - footage.intact(kept).length;
  if (lost > 0) remarks.push(`Damaged or black, and left out: ${lost} of the frames to learn from.`);
  const validate = async (model: ModelFile): Promise<(Example & Detection)[][]> =>
    Promise.all(byCase(footage.intact(validation)).map((examples) => detectIn(model, examples, features)));
  const old = await scoresOf(base, await validate(base), tools);

  let model = startModel(
    base,
    settings,
    tools,
    balanced.superclasses.map((superclass) => superclass.tools),
  );
  const draw = (random: () => number): { truth: Example['truth']; window: Blob[] | Float32Array[] } => {
    const example = drawBalanced({ ...balanced, superclasses }, random);
    return {
      truth: example.truth,
      window: pictures ? pictures(example) : features(example).map(({ pooled }) => pooled),
    };
  };
  model = withTensors(
    model,
    await trainNetwork(model, { schedule, draw, knownTools: known.length, breathe }, await coach('network')),
  );
  if (pictures) {
    await engine.load(model);
    features = await footage.features(checked, gathering('checking'));
  }

  const lit = (examples: Example[]): Example[] => examples.filter((example) => !features(example).at(-1)?.black);
  const usual = await detectIn(model, lit(calibration), features);
  model = withTensors(model, calibrated(model.tensors, usual, 1));
  const [seen = [], unseen = []] = [calibration, validation].map((examples) =>
    lit(examples).map((example) => (features(example).at(-1) as FrameFeatures).pooled),
  );
  if (seen.length > 0 && unseen.length > 0) model = withTensors(model, await fitGround(model.tensors, seen, unseen));

  const said = await validate(model);
  const timelines = byCase(training.filter(({ onSecond }) => onSecond));
  if (schedule.smootherSteps > 0 && timelines.flat().length >= LEAST_SMOOTHER_SECONDS) {
    const lesson = { timelines, noise: noiseOf(said), steps: schedule.smootherSteps };
    for (const mode of MODES)
      model = withTensors(model, await trainSmoother(model.tensors, mode, lesson, await coach(mode)));
  } else if (schedule.smootherSteps > 0) {
    const kept = withPrefix(model.tensors, ...MODES).size > 0 ? 'stays as it was' : 'is left out';
    remarks.push(
      `The smoother ${kept}: it needs ${LEAST_SMOOTHER_SECONDS} labelled frames to learn from, a second or more apart.`,
    );
  }
  return { model, comparison: { tools, by, old, new: await scoresOf(model, said, tools), remarks } };
}

/** Scores the engine's `model` on every decided second, a case at a time so that features do not pile up. */
export async function evaluate(
  model: ModelFile,
  cases: readonly LabelledCase[],
  footage: Footage,
  gathered: Gathered,
): Promise<Scores> {
  const { tools } = model.description;
  const seconds = cases.map((each, from) => examplesOf(each, from, tools).filter(({ onSecond }) => onSecond));
  const total = seconds.flat().length;
  if (total === 0) throw new Error(`The labels say nothing of the model's tools: ${tools.join(', ')}.`);
  const sequences: (Example & Detection)[][] = [];
  let before = 0;
  for (const examples of seconds) {
    const features = await footage.features(examples, (done, frames) =>
      gathered(before + (examples.length * done) / frames, total),
    );
    sequences.push(await detectIn(model, footage.intact(examples), features));
    before += examples.length;
  }
  return scoresOf(model, sequences, tools);
}
