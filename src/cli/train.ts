import { access, constants, readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { type Entry, pairFiles } from '../formats/data-folder';
import type { Scores } from '../laptool/training/score';
import { ONE_CASE, type Settings, STAGE_TITLES } from '../laptool/training/settings';
import { PHASE_STAGE_TITLES } from '../protoflow/training/settings';
import { type BackendChoice, describeCompute } from '../tensor/compute';
import { flagsFor } from './browser';
import { Headless } from './headless';
import { note, showProgress } from './output';
import type { TrainingNews } from './page';

interface Options {
  backend: BackendChoice;
  model: string;
}

export async function entriesIn(folder: string): Promise<Entry<string>[]> {
  const found = await stat(folder).catch(() => undefined);
  if (!found?.isDirectory()) throw new Error(`${folder} ${found ? 'is not a folder' : 'does not exist'}.`);
  const root = resolve(folder);
  return (await readdir(root, { recursive: true })).map((path) => ({
    path: [basename(root), ...path.split(sep)].join('/'),
    file: join(root, path),
  }));
}

/** The files of `folder` that training reads. */
async function filesIn(folder: string): Promise<Entry<string>[]> {
  const { pairings, remarks } = pairFiles(await entriesIn(folder));
  remarks.forEach(note);
  return pairings.flatMap(({ recording, labels }) => [...recording, ...labels]);
}

async function withFolder<Result>(
  folder: string,
  { backend, model }: Options,
  job: (headless: Headless) => Promise<Result>,
): Promise<Result> {
  const files = await filesIn(folder);
  return Headless.use(await flagsFor(backend), async (headless) => {
    const ownModel = model !== 'starter';
    await headless.choose([...files.map(({ file }) => file), ...(ownModel ? [model] : [])]);
    await headless.call('openFolder', { paths: files.map(({ path }) => path), backend, ownModel });
    return job(headless);
  });
}

export function tell(news: TrainingNews): void {
  if ('backend' in news) note(`Running on: ${describeCompute(news)}`);
  else
    showProgress(
      `${{ ...STAGE_TITLES, ...PHASE_STAGE_TITLES }[news.stage]}: ${Math.floor((100 * news.done) / news.total)}%`,
    );
}

/** With names in place of indices. */
function printable({ rows, byPerson, worst }: Scores, tools: string[], titles: string[]): object {
  const named = ({ labels, ...rest }: Scores['byPerson']): object => ({
    ...rest,
    tools: Object.fromEntries(tools.map((tool, index) => [tool, labels[index]])),
  });
  return {
    rows: rows.map(named),
    byPerson: named(byPerson),
    worst: worst.map(({ from, frame, time, truth, present }) => ({
      case: titles[from],
      frame,
      time,
      labelled: tools.filter((_, tool) => truth[tool]),
      said: tools.filter((_, tool) => present[tool]),
    })),
  };
}

export const print = (result: object): void =>
  console.log(JSON.stringify(result, (_, value) => (typeof value === 'number' ? Number(value.toFixed(5)) : value)));

/** Found out now, and not after an hour of training. */
export async function checkWritable(out: string): Promise<void> {
  const isWritable = await access(dirname(out), constants.W_OK).then(
    () => true,
    () => false,
  );
  if (!isWritable || (await stat(out).catch(() => undefined))?.isDirectory())
    throw new Error(`A model cannot be written to ${out}.`);
}

export async function train(
  folder: string,
  { out, title, backend, model, ...settings }: Options & Settings & { out: string; title: string },
): Promise<void> {
  await checkWritable(out);
  const { bytes, tools, titles, by, remarks, ...scores } = await withFolder(folder, { backend, model }, (headless) =>
    headless.call('train', { title, settings }, tell),
  );
  await writeFileAtomic(out, Buffer.from(bytes));
  [...remarks, ...(by === 'time' ? [ONE_CASE] : [])].forEach(note);
  print({ validatedBy: by, old: printable(scores.old, tools, titles), new: printable(scores.new, tools, titles) });
}

export async function evaluate(folder: string, options: Options): Promise<void> {
  const { tools, titles, ...scores } = await withFolder(folder, options, (headless) =>
    headless.call('evaluate', undefined, tell),
  );
  print(printable(scores, tools, titles));
}
