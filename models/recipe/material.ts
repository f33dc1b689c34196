/** What fit-head.ts and fit-smoother.ts learn from. */

import { existsSync, openAsBlob } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { at, grouped } from '../../src/case/arrays';
import { WINDOW_LENGTH } from '../../src/case/grid';
import { mean } from '../../src/case/numbers';
import { CHOLECYSTECTOMY_TOOLS } from '../../src/case/presets';
import { DATA_FOLDER } from '../../src/cli/places';
import { caseFromFiles } from '../../src/formats/convert';
import { readLabelFile } from '../../src/formats/read';
import { type Detection, detectAll } from '../../src/laptool/detect';
import type { ModelFile } from '../../src/laptool/model-file';
import { type Example, examplesOf } from '../../src/laptool/training/examples';
import { splitRows } from '../../src/tensor/dense';
import type { Coach } from '../../src/tensor/learning';
import type { Truth } from '../../src/tensor/metrics';
import { readSafetensors } from '../../src/tensor/safetensors';
import { named, type Tensors } from '../../src/tensor/weights';

export async function readTensors(path: string): Promise<Tensors> {
  return readSafetensors(await (await openAsBlob(path)).arrayBuffer()).tensors;
}

export interface Scene {
  truth: Truth;
  frames: Float32Array[];
}

/** One of features.py's sets. */
export function scenesIn(features: Tensors, name: 'stills' | 'windows' | 'val'): Scene[] {
  const stored = named(features, `${name}.features`);
  const truths = splitRows(named(features, `${name}.tools`));
  return splitRows(stored).map((values, row) => ({
    truth: [...at(truths, row)].map(Boolean),
    frames: splitRows({ values, shape: stored.shape.slice(1) }),
  }));
}

/** What `model` makes of the validation stills, an operation at a time and in order. */
export async function validate(model: ModelFile, features: Tensors): Promise<(Example & Detection)[][]> {
  const scenes = scenesIn(features, 'val');
  const said = await detectAll(
    model,
    scenes.map(({ frames }) => ({ pooled: Array(WINDOW_LENGTH).fill(frames[0]) })),
  );
  const examples = splitRows(named(features, 'val.moments')).map(([from = 0, time = 0], frame) => {
    const { truth } = at(scenes, frame);
    return { from, frame, time, onSecond: true, truth, byPerson: truth, ...at(said, frame) };
  });
  return [
    ...grouped(
      examples.sort((a, b) => a.time - b.time),
      ({ from }) => from,
    ).values(),
  ];
}

/** Cholec80's tool labels, a second at a time, for one split of the timelines. */
export async function timelinesOf(split: 'train' | 'val'): Promise<Example[][]> {
  const splits: { timelines: Record<typeof split, number[]> } = JSON.parse(
    await readFile(join(DATA_FOLDER, 'splits.json'), 'utf8'),
  );
  const paths = splits.timelines[split].map((number) =>
    join(DATA_FOLDER, `cholec80/video${`${number}`.padStart(2, '0')}-tool.txt`),
  );
  return Promise.all(
    paths.filter(existsSync).map(async (path, from) => {
      const { sheet } = caseFromFiles([await readLabelFile(await openAsBlob(path), path)], {});
      return examplesOf({ ...sheet, title: path, fingerprint: path }, from, CHOLECYSTECTOMY_TOOLS).filter(
        ({ onSecond }) => onSecond,
      );
    }),
  );
}

export const printingCoach: Coach = {
  stepped(losses, steps) {
    const recent = mean(losses.slice(-100).map((each) => at(each, 0)));
    if (losses.length % 100 === 0) console.log(`step ${losses.length} of ${steps}: loss ${recent.toFixed(4)}`);
  },
};
