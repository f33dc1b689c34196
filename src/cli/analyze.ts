import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { pMapIterable } from 'p-map';
import writeFileAtomic from 'write-file-atomic';
import { at } from '../case/arrays';
import type { FrameReading } from '../case/reading';
import { type BackendChoice, describeCompute } from '../tensor/compute';
import { GPU_FLAGS, webGpuFlags } from './browser';
import { Headless } from './headless';
import { type Input, resolveInput } from './inputs';
import { fail, note, showProgress } from './output';
import type { Analysed } from './page';

export interface AnalyzeOptions {
  join?: string[];
  every?: number;
  fps?: number;
  backend: BackendChoice;
  model: string;
  out?: string;
}

function lineOf(file: string, tools: string[], { reading, time }: Analysed): string {
  const round = (value: number, decimals: number): number => Number(value.toFixed(decimals));
  const byTool = (values: unknown[]): object => Object.fromEntries(tools.map((tool, index) => [tool, values[index]]));
  return `${JSON.stringify({
    file,
    frame: reading.frame,
    time: round(time, 6),
    tools: tools.filter((_, index) => reading.present[index]),
    scores: byTool(reading.scores.map((score) => round(score, 5))),
    peaks: byTool(reading.peaks.map((peak) => peak.map((value) => round(value, 3)))),
  })}\n`;
}

/** Says whether every picture could be read. */
async function analyseCase(
  headless: Headless,
  { kind, paths }: Input,
  options: AnalyzeOptions,
  take: (file: string, result: Analysed) => void,
): Promise<boolean> {
  if (kind !== 'stills') {
    const arrangement = kind === 'images' ? { kind, rate: options.fps ?? 1 } : { kind };
    await headless.call('analyse', { arrangement, every: options.every }, (result: Analysed) =>
      take(at(paths, kind === 'images' ? result.reading.frame : 0), result),
    );
    return true;
  }
  const read = (_: string, index: number): Promise<{ index: number; reading?: FrameReading; error?: unknown }> =>
    headless.call('analyseStill', index).then(
      (reading) => ({ index, reading }),
      (error: unknown) => ({ index, error }),
    );
  let whole = true;
  for await (const { index, reading, error } of pMapIterable(paths, read, {
    concurrency: availableParallelism() + 2,
  })) {
    if (reading) take(at(paths, index), { reading, time: 0, share: (index + 1) / paths.length });
    else fail(error, at(paths, index));
    whole &&= reading !== undefined;
  }
  return whole;
}

async function analyseInput(headless: Headless, path: string, tools: string[], options: AnalyzeOptions): Promise<void> {
  const input = await resolveInput(path, options.join ?? [], options.fps !== undefined);
  await headless.choose(input.paths);
  const target = options.out && join(options.out, `${await headless.call('fingerprint')}.jsonl`);
  if (target && existsSync(target)) return note(`${path}: skipped, since ${target} exists`);

  const lines: string[] = [];
  const started = performance.now();
  const whole = await analyseCase(headless, input, options, (file, result) => {
    const secondsLeft = ((performance.now() - started) / 1000) * (1 / result.share - 1);
    if (target || !process.stdout.isTTY)
      showProgress(`${path}: ${Math.floor(100 * result.share)}%, ${Math.ceil(secondsLeft)} s left`);
    if (target) lines.push(lineOf(file, tools, result));
    else process.stdout.write(lineOf(file, tools, result));
  });
  showProgress('');
  if (!target) return;
  // A result with holes would be skipped ever after.
  if (!whole) throw new Error('No result was written, since some of its images cannot be read.');
  await writeFileAtomic(target, lines.join(''));
  note(`${path}: wrote ${target}`);
}

export async function analyze(paths: string[], options: AnalyzeOptions): Promise<void> {
  if (options.join && paths.length > 1) throw new Error('--join appends to one video, but several inputs were given.');
  if (options.out) await mkdir(options.out, { recursive: true });
  const flags = options.backend === 'webgpu' ? await webGpuFlags() : options.backend === 'auto' ? GPU_FLAGS : [];
  await Headless.use(flags, async (headless) => {
    const ownModel = options.model !== 'starter';
    if (ownModel) await headless.choose([options.model]);
    const { compute, tools } = await headless.call('startAnalysis', { backend: options.backend, ownModel });
    if (compute) note(`Running on: ${describeCompute(compute)}`);
    for (const path of paths)
      await analyseInput(headless, path, tools, options).catch((error: unknown) => fail(error, path));
  });
}
