import { existsSync } from 'node:fs';
import { access, constants, mkdir } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { pMapIterable } from 'p-map';
import writeFileAtomic from 'write-file-atomic';
import { at } from '../case/arrays';
import type { Mode } from '../laptool/decision';
import { type BackendChoice, describeCompute } from '../tensor/compute';
import { flagsFor } from './browser';
import { Headless } from './headless';
import { type Input, resolveInput } from './inputs';
import { fail, note, showProgress } from './output';
import type { MarkedLine as Line } from './page';

export interface AnalyzeOptions {
  join?: string[];
  every?: number;
  fps?: number;
  mode: Mode;
  backend: BackendChoice;
  model: string;
  phaseModel: string;
  out?: string;
}

function lineOf(origin: { file?: string; image?: number }, tools: string[], reading: Line): object {
  const round = (value: number, decimals: number): number => Number(value.toFixed(decimals));
  const byTool = (values: unknown[]): object => Object.fromEntries(tools.map((tool, index) => [tool, values[index]]));
  return {
    ...origin,
    frame: reading.frame,
    time: round(reading.time, 6),
    damaged: reading.isDamaged || undefined,
    tools: tools.filter((_, index) => reading.present[index] && !reading.isDamaged),
    phase: reading.phase,
    rare: reading.rare,
    unfamiliar: reading.unfamiliar,
    scores: byTool(reading.scores.map((score) => round(score, 5))),
    peaks: byTool(reading.peaks.map((peak) => peak.map((value) => round(value, 3)))),
  };
}

const textOf = (line: object): string => `${JSON.stringify(line)}\n`;

/** Says whether every still could be read, and gives what the library needs of a recording. `take` is told which of the paths a line is from. */
async function analyseCase(
  headless: Headless,
  { kind, paths }: Input,
  options: AnalyzeOptions,
  take: (file: number, line: Line) => void,
  progressed: (share: number) => void,
): Promise<{ whole: boolean; library?: object }> {
  if (kind !== 'stills') {
    const arrangement = kind === 'images' ? { kind, rate: options.fps ?? 1 } : { kind };
    const { damaged, library } = await headless.call(
      'analyse',
      { arrangement, every: options.every, mode: options.mode, isKept: options.out !== undefined },
      (news: Line[] | number) => {
        if (typeof news === 'number') progressed(news);
        else for (const line of news) take(kind === 'images' ? line.frame : 0, line);
      },
    );
    for (const { start, end } of damaged)
      note(`${at(paths, kind === 'images' ? start : 0)}: frames ${start} to ${end - 1} are damaged, and were skipped`);
    return { whole: true, library: library && JSON.parse(library) };
  }
  const read = (_: string, index: number): Promise<{ index: number; reading?: Line; error?: unknown }> =>
    headless.call('analyseStill', index).then(
      (reading) => ({ index, reading }),
      (error: unknown) => ({ index, error }),
    );
  let whole = true;
  for await (const { index, reading, error } of pMapIterable(paths, read, {
    concurrency: availableParallelism() + 2,
  })) {
    if (headless.isBroken) throw error ?? new Error('The browser stopped.');
    if (reading) take(index, reading);
    else fail(error, at(paths, index));
    progressed((index + 1) / paths.length);
    whole &&= reading !== undefined;
  }
  return { whole };
}

async function analyseInput(headless: Headless, path: string, tools: string[], options: AnalyzeOptions): Promise<void> {
  const input = await resolveInput(path, options.join ?? [], options.fps !== undefined);
  await headless.choose(input.paths);
  const target = options.out && join(options.out, `${await headless.call('fingerprint')}.jsonl`);
  if (target && existsSync(target)) return note(`${path}: skipped, since ${target} exists`);

  const lines: object[] = [];
  const started = performance.now();
  const take = (file: number, line: Line): void => {
    if (!target) showProgress('');
    // Recorders put patients' names in file names, so none goes into a result that is kept.
    if (target) lines.push(lineOf(input.kind === 'stills' ? { image: file } : {}, tools, line));
    else process.stdout.write(textOf(lineOf({ file: at(input.paths, file) }, tools, line)));
  };
  const { whole, library } = await analyseCase(headless, input, options, take, (share) => {
    const secondsLeft = ((performance.now() - started) / 1000) * (1 / share - 1);
    showProgress(`${path}: ${Math.floor(100 * share)}%, ${Math.ceil(secondsLeft)} s left`);
  });
  showProgress('');
  if (!target) return;
  // A result with holes would be skipped ever after.
  if (!whole) throw new Error('No result was written, since some of its images cannot be read.');
  await writeFileAtomic(
    target,
    lines
      .with(0, { ...lines[0], library })
      .map(textOf)
      .join(''),
  );
  note(`${path}: wrote ${target}`);
}

/** Gives the model's tools. */
async function startModels(headless: Headless, { backend, model, phaseModel }: AnalyzeOptions): Promise<string[]> {
  const { compute, tools } = await headless.call('startAnalysis', {
    backend,
    ownModel: await headless.chooseModel(model),
  });
  await headless.call('startPhases', { ownModel: await headless.chooseModel(phaseModel) });
  if (compute) note(`Running on: ${describeCompute(compute)}`);
  return tools;
}

export async function analyze(paths: string[], options: AnalyzeOptions): Promise<void> {
  const { out } = options;
  if (options.join && paths.length > 1) throw new Error('--join appends to one video, but several inputs were given.');
  if (out)
    await mkdir(out, { recursive: true })
      .then(() => access(out, constants.W_OK))
      .catch((cause: unknown) => {
        throw new Error(`Results cannot be written to ${out}. Give --out a folder that you may write to.`, { cause });
      });
  const flags = await flagsFor(options.backend);
  let next = 0;
  // An input that takes the browser down with it costs only itself: the rest get a new one.
  while (next < paths.length)
    await Headless.use(flags, async (headless) => {
      const tools = await startModels(headless, options);
      do {
        const path = at(paths, next++);
        await analyseInput(headless, path, tools, options).catch((error: unknown) => fail(error, path));
      } while (next < paths.length && !headless.isBroken);
    });
}
