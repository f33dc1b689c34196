import { openAsBlob } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { at } from '../case/arrays';
import { operationOf } from '../case/scenes';
import { type ConvertOptions, caseFromFiles } from '../formats/convert';
import { readOperations } from '../formats/label-folder';
import { LABEL_FILE } from '../formats/read';
import type { Mode } from '../laptool/decision';
import { ONE_CASE } from '../laptool/training/settings';
import { PER_PHASE } from '../protoflow/inputs';
import type { ModeScores } from '../protoflow/training/run';
import type { PhaseSettings } from '../protoflow/training/settings';
import type { BackendChoice } from '../tensor/compute';
import { flagsFor } from './browser';
import { readLabels } from './convert';
import { Headless } from './headless';
import { note } from './output';
import { checkWritable, entriesIn, print, tell } from './train';

/** Runs `job` with a phase model's file chosen, unless it is the starter. */
export function withModel<Result>(
  model: string,
  flags: string[],
  job: (headless: Headless, ownModel: boolean) => Promise<Result>,
): Promise<Result> {
  return Headless.use(flags, async (headless) => job(headless, await headless.chooseModel(model)));
}

export async function phases(
  paths: string[],
  { mode, model, ...options }: ConvertOptions & { mode: Mode; model: string },
): Promise<void> {
  const { sheet, remarks } = caseFromFiles(await Promise.all(paths.map(readLabels)), options);
  for (const remark of remarks) note(remark);
  const { words, scenes } = operationOf({ ...sheet, proposed: sheet.proposals?.lanes(sheet.labels) });
  if (!scenes.some(Boolean)) throw new Error(`${paths.join(', ')} has no tools or scene graphs to tell phases from.`);
  const { names, outline } = await withModel(model, [], async (headless, ownModel) => ({
    names: (await headless.call('startPhases', { ownModel })).phases.map(({ name }) => name),
    outline: await headless.call('outline', JSON.stringify({ words, scenes })),
  }));
  if (!outline)
    throw new Error(
      `The model knows none of the tools in ${paths.join(', ')}. Train one with "trocar train-phases", and give it with --model.`,
    );
  const lines = scenes.flatMap((scene, second) => {
    if (!scene) return [];
    const distances = names.map((name, phase) => {
      const first = (second * names.length + phase) * PER_PHASE;
      return [
        name,
        Array.from(outline.distances.subarray(first, first + PER_PHASE), (distance) => Number(distance.toFixed(4))),
      ];
    });
    const flag = outline.flags.find(({ start, end }) => start <= second && second < end);
    const unusual = flag?.oddities.filter((oddity) => oddity.unusual).map(({ text }) => text);
    return `${JSON.stringify({ second, phase: names[at(mode === 'online' ? outline.online : outline.chapters, second)], distances: Object.fromEntries(distances), unusual })}\n`;
  });
  process.stdout.write(lines.join(''));
}

async function operationsIn(folder: string): ReturnType<typeof readOperations> {
  const entries = (await entriesIn(folder)).filter(({ path }) => LABEL_FILE.test(path));
  const read = await readOperations(
    await Promise.all(entries.map(async ({ path, file }) => ({ path, file: await openAsBlob(file) }))),
  );
  for (const remark of read.remarks) note(remark);
  return read;
}

function printable(scores: ModeScores, names: readonly { name: string }[]): object {
  return Object.fromEntries(
    Object.entries(scores).map(([mode, each]) => [
      mode,
      { ...each, phases: Object.fromEntries(names.map(({ name }, phase) => [name, each.phases[phase]])) },
    ]),
  );
}

export async function trainPhases(
  folder: string,
  {
    out,
    title,
    backend,
    model,
    ...settings
  }: PhaseSettings & { out: string; title: string; backend: BackendChoice; model: string },
): Promise<void> {
  await checkWritable(out);
  const { operations } = await operationsIn(folder);
  const { bytes, by, remarks, ...scores } = await withModel(model, await flagsFor(backend), (headless, ownModel) =>
    headless.call('trainPhases', { operations, title, settings, backend, ownModel }, tell),
  );
  await writeFileAtomic(out, Buffer.from(bytes));
  for (const remark of [...remarks, ...(by === 'time' ? [ONE_CASE] : [])]) note(remark);
  print({ validatedBy: by, old: printable(scores.old, scores.phases), new: printable(scores.new, scores.phases) });
}

export async function evaluatePhases(folder: string, { model }: { model: string }): Promise<void> {
  const { operations } = await operationsIn(folder);
  const { phases: names, ...scores } = await withModel(model, [], (headless, ownModel) =>
    headless.call('evaluatePhases', { operations, ownModel }),
  );
  print(printable(scores, names));
}
