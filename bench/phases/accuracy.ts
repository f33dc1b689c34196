/** ProtoFlow's scores on one split. Every row but the shipped model's is trained here, with three seeds. */

import { openAsBlob } from 'node:fs';
import { dirname } from 'node:path';
import seedrandom from 'seedrandom';
import { lessonIn, operationsOf, type SplitName } from '../../models/recipe/operations';
import { helpersOf, jointSplit } from '../../models/recipe/phase-material';
import { at, sampleOf } from '../../src/case/arrays';
import { mean } from '../../src/case/numbers';
import { CHOLECYSTECTOMY_PHASES } from '../../src/case/presets';
import { type PhaseModel, readPhaseModel } from '../../src/protoflow/model-file';
import { type Fitted, fit } from '../../src/protoflow/training/fit';
import type { Lesson } from '../../src/protoflow/training/material';
import { evaluatePhases, fittedOf, type ModeScores, trainNew } from '../../src/protoflow/training/run';
import { DEFAULT_PHASE_SETTINGS, type PhaseSettings } from '../../src/protoflow/training/settings';
import type { Split } from '../../src/protoflow/training/split';
import { Workflow } from '../../src/protoflow/workflow';
import { stillsOf } from '../real-data';
import { outOf, points, printTable } from '../report';
import { type Line, trocar } from '../trocar';
import { PLANTS, plant } from './planting';

const SEEDS = [1, 2, 3];
const PHASES = CHOLECYSTECTOMY_PHASES.map((id) => ({ id, name: id }));
const PLANTS_OF_EACH_KIND = 10;

const scored = (model: Fitted, lessons: Lesson[]): Promise<ModeScores> => evaluatePhases(model, lessons, PHASES);

function withSpread(shares: number[]): string {
  const deviation = Math.sqrt(
    shares.reduce((sum, share) => sum + (share - mean(shares)) ** 2, 0) / (shares.length - 1),
  );
  return shares.length > 1 ? `${points(mean(shares))} ± ${points(deviation)}` : points(at(shares, 0));
}

function figures(runs: ModeScores[]): Record<string, string> {
  const both = (mode: keyof ModeScores): string =>
    (['accuracy', 'macroF1'] as const).map((name) => withSpread(runs.map((run) => run[mode][name]))).join(' / ');
  return { 'Each second by itself': both('online'), 'As chapters': both('offline') };
}

async function inTurn<Item, Result>(items: readonly Item[], work: (item: Item) => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) results.push(await work(item));
  return results;
}

/** Recordings that start mid-operation: clips of `seconds`, one starting every five minutes. Each is scored as an operation. */
function clipsOf(lessons: Lesson[], seconds: number): Lesson[] {
  return lessons.flatMap((lesson) =>
    Array.from({ length: Math.floor((lesson.scenes.length - 30) / 300) }, (_, clip) => {
      const [start, end] = [300 * (clip + 1), 300 * (clip + 1) + seconds];
      return { ...lesson, scenes: lesson.scenes.slice(start, end), phases: lesson.phases.slice(start, end) };
    }),
  );
}

/** The five test operations that a published model has predicted triplets for, from second 19 on, and their true ones. */
async function predictedAndTrue(): Promise<Record<string, Lesson[]>> {
  const from19 = (lesson: Lesson): Lesson => ({
    ...lesson,
    scenes: lesson.scenes.map((scene, second) => (second < 19 ? undefined : scene)),
  });
  const pairs = await inTurn(['06', '14', '51', '66', '111'], async (name) => {
    const [truth, said] = [
      await lessonIn([`cholect50/per-second/VID${name}.csv`], name),
      await lessonIn([`detector-output/triplets/VID${name}.csv`], name),
    ];
    return {
      truth: from19(truth),
      said: from19({ ...said, words: truth.words, phases: said.scenes.map((_, second) => truth.phases[second]) }),
    };
  });
  return {
    'Five operations, true triplets': pairs.map(({ truth }) => truth),
    'The same, predicted triplets': pairs.map(({ said }) => said),
  };
}

async function printPlanted(title: string, models: PhaseModel[], split: SplitName): Promise<void> {
  const [training, operations] = [await operationsOf('triplets', 'train'), await operationsOf('triplets', split)];
  const rows = await inTurn(models, async (model) => {
    const { hours, falseFlags, trials } = await plant(new Workflow(model), training, operations, PLANTS_OF_EACH_KIND);
    const tools = await plant(new Workflow(model), [], await operationsOf('tools', split), 0);
    return {
      ...Object.fromEntries(
        PLANTS.map((kind) => [
          kind,
          outOf(trials.filter((trial) => trial.plant === kind).map(({ flagged }) => flagged)),
        ]),
      ),
      Flagged: points(mean(trials.map(({ flagged }) => Number(flagged)))),
      'Ranked first': points(mean(trials.map(({ first }) => Number(first)))),
      'Other flags an hour': `${(falseFlags / hours).toFixed(1)} (${falseFlags} in ${hours.toFixed(1)} h)`,
      'On tools alone': (tools.falseFlags / tools.hours).toFixed(1),
    };
  });
  printTable(`${title}: planted objects and relations`, rows);
}

async function printJoint(title: string, models: PhaseModel[], split: SplitName): Promise<void> {
  const [triplets, tools] = [await operationsOf('triplets', split), await operationsOf('tools', split)];
  const inputs = {
    'Triplet graphs': triplets,
    'Tool-only graphs': tools,
    ...(split === 'test' && (await predictedAndTrue())),
    'Triplets, from mid-operation to the end': clipsOf(triplets, Infinity),
    'Triplets, 32 s clips': clipsOf(triplets, 32),
    'Tools, from mid-operation to the end': clipsOf(tools, Infinity).filter((_, clip) => clip % 4 === 0),
    'Tools, 32 s clips': clipsOf(tools, 32),
  };
  printTable(
    `${title}: accuracy / macro-F1`,
    await inTurn(Object.entries(inputs), async ([Input, lessons]) => ({
      Input,
      Count: lessons.length,
      ...figures(await inTurn(models, (model) => scored(fittedOf(model), lessons))),
    })),
  );
  await printPlanted(title, models, split);
}

/** A model file, as `trocar phases` uses it, and from pixels through `trocar analyze`. */
export async function phases(split: SplitName, _: string, path: string): Promise<void> {
  await printJoint(path, [await readPhaseModel(await openAsBlob(path))], split);
  // The whole validation operation is in ProtoFlow's training.
  if (split !== 'test') return;
  const stills = stillsOf(split, 'whole');
  const { phases: truth } = await lessonIn([`cholec80/video${at(stills, 0).operation.slice(-2)}-phase.txt`], '');
  const secondOf = new Map(stills.map(({ path: file, frame }) => [file, Math.floor(frame / 25)]));
  printTable(
    'Pixels to phase, on the whole test operation',
    ['offline', 'online'].map((Mode) => {
      const lines = trocar<Line>(
        'analyze',
        dirname(at(stills, 0).path),
        '--fps',
        '0.25',
        '--mode',
        Mode,
        '--phase-model',
        path,
      );
      return {
        Mode,
        Frames: lines.length,
        Accuracy: points(mean(lines.map(({ file, phase }) => Number(phase === truth[secondOf.get(file) ?? -1])))),
      };
    }),
  );
}

/** The shipped recipe, with each seed. */
export async function seeds(split: SplitName): Promise<void> {
  const material = await jointSplit();
  await printJoint(
    'The default model',
    await inTurn(SEEDS, (seed) => trainNew(material, { ...DEFAULT_PHASE_SETTINGS, seed }, helpersOf(), '')),
    split,
  );
}

type Trial = Partial<PhaseSettings> & { baseline?: boolean; change?(training: Lesson[], seed: number): Lesson[] };

/** Trained on the triplet operations alone, and stopped by the validation ones. */
async function tried(
  split: SplitName,
  { baseline, change = (training) => training, ...settings }: Trial,
): Promise<ModeScores[]> {
  const [training, validation, scoredOn] = [
    await operationsOf('triplets', 'train'),
    await operationsOf('triplets', 'val'),
    await operationsOf('triplets', split),
  ];
  return inTurn(SEEDS, async (seed) => {
    const material: Split = { training: change(training, seed), validation };
    return scored(
      await fit(material, { ...DEFAULT_PHASE_SETTINGS, ...settings, seed }, helpersOf(), baseline),
      scoredOn,
    );
  });
}

async function printTrials(title: string, split: SplitName, trials: Record<string, Trial>): Promise<void> {
  printTable(
    title,
    await inTurn(Object.entries(trials), async ([Model, trial]) => ({ Model, ...figures(await tried(split, trial)) })),
  );
}

export function windows(split: SplitName): Promise<void> {
  return printTrials('Triplet operations alone', split, {
    'GATv2, 30 frames': { memory: false, baseline: true },
    ...Object.fromEntries([1, 30, 60].map((window) => [`ProtoFlow, ${window} frames`, { memory: false, window }])),
    'ProtoFlow, 30 frames and memory': {},
  });
}

export function few(split: SplitName): Promise<void> {
  const trials = [1, 2, 5].flatMap((count): [string, Trial][] => {
    const change: Trial['change'] = (training, seed) => sampleOf(training, count, seedrandom(`${count} ${seed}`));
    return [
      [`ProtoFlow, from ${count}`, { change }],
      [`ProtoFlow with no memory, from ${count}`, { change, memory: false }],
      [`GATv2 with no memory, from ${count}`, { change, memory: false, baseline: true }],
    ];
  });
  return printTrials('From a few operations, drawn anew for each seed', split, Object.fromEntries(trials));
}

/** The paper's test: one phase keeps its labels in a single training operation, another for each seed. */
export async function rare(split: SplitName): Promise<void> {
  const rows = await inTurn(['ClippingCutting', 'CleaningCoagulation'], async (Phase) => {
    const change: Trial['change'] = (training, seed) => {
      const kept = training.filter(({ phases: ids }) => ids.includes(Phase))[seed];
      return training.map((lesson) =>
        lesson === kept ? lesson : { ...lesson, phases: lesson.phases.map((id) => (id === Phase ? undefined : id)) },
      );
    };
    const recall = async (baseline: boolean): Promise<string> =>
      withSpread(
        (await tried(split, { change, baseline, memory: false })).map(
          ({ online }) => at(online.phases, CHOLECYSTECTOMY_PHASES.indexOf(Phase)).recall,
        ),
      );
    return { Phase, ProtoFlow: await recall(false), GATv2: await recall(true) };
  });
  printTable('Recall of a phase that one training operation has', rows);
}
