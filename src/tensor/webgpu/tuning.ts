/** What is fast on one adapter is slow on another, so each size of each kernel runs in the way that was timed fastest here. */
import * as tf from '@tensorflow/tfjs';
import { adopted, type Inputs, type Outputs } from '../kernel-set';
import { own } from '../owned';
import { commands, compileAhead, type Dispatch, dispatch, record, submit } from './commands';
import { gpu } from './program';

type Way = (inputs: Inputs) => Outputs;
/** The first is the one for a software adapter. */
export type Ways = Record<string, Way> & { stock: Way };

// Browsers round a GPU's clock to 0.1 ms.
const ENOUGH_MS = 1.5;
const MOST_REPEATS = 256;
// Above this one timing is steady, and more would take long.
const LONG_MS = 8;
const ROUNDS = 3;
// tfjs's own kernel keeps its place unless another is faster by more than timings vary.
const STOCK_FAVOUR = 0.95;
// Long enough for the first frame to be shown first.
const START_AFTER_MS = 1000;

let choices: Record<string, string> = {};
let settings = { software: true, remember: async (): Promise<void> => {} };
let trials = Promise.resolve();
let changes = 0;
let forced: number | undefined;
const untimed = new Map<string, { shapes: [string, number[]][]; ways: Ways }>();

/** Changes when the choices do. */
export const tuningRevision = (): number => changes;

/** Which way each size of each kernel is run. */
export const tunedChoices = (): Readonly<Record<string, string>> => choices;

/** Takes up the choices that were made on this adapter before. Outside a browser there is no cache. */
export async function startTuning(adapter: string, software: boolean): Promise<void> {
  const cache = await globalThis.caches?.open('trocar-kernels').catch(() => undefined);
  const address = `${globalThis.location?.origin}/kernels-1/${encodeURIComponent(adapter)}`;
  choices = (await (await cache?.match(address))?.json()) ?? {};
  // They only save time, so a full disk may lose them.
  settings = { software, remember: async () => cache?.put(address, Response.json(choices)).catch(() => {}) };
}

/** Runs `work` with each kernel in its way of that rank, or else tfjs's own, so that every way can be tested. */
export function inWay<Result>(rank: number, work: () => Result): Result {
  forced = rank;
  try {
    return work();
  } finally {
    forced = undefined;
  }
}

/** Until it is timed, a GPU runs tfjs's own kernel. On a software adapter timing takes minutes, and waits to be asked for. */
export function choose(key: string, inputs: Inputs, ways: Ways): Outputs {
  const chosen = forced === undefined ? ways[choices[key] ?? ''] : (Object.values(ways)[forced] ?? ways.stock);
  if (chosen) return chosen(inputs);
  if (!settings.software && untimed.size === 0) setTimeout(() => tune().catch(() => {}), START_AFTER_MS);
  const shapes = Object.entries(inputs).flatMap(([name, input]): [string, number[]][] =>
    input ? [[name, input.shape]] : [],
  );
  untimed.set(key, { shapes, ways });
  return (settings.software ? (Object.values(ways)[0] as Way) : ways.stock)(inputs);
}

/** By the GPU's own clock where it has one, which other work does not disturb. */
async function milliseconds(all: Dispatch[]): Promise<number> {
  const { device } = gpu();
  if (!device.features.has('timestamp-query')) {
    await device.queue.onSubmittedWorkDone();
    dispatch(all);
    const started = performance.now();
    submit();
    return device.queue.onSubmittedWorkDone().then(() => performance.now() - started);
  }
  const querySet = device.createQuerySet({ type: 'timestamp', count: 2 });
  const resolved = device.createBuffer({ size: 16, usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC });
  const readable = device.createBuffer({ size: 16, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  dispatch(all, { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 });
  commands().resolveQuerySet(querySet, 0, 2, resolved, 0);
  commands().copyBufferToBuffer(resolved, 0, readable, 0, 16);
  submit();
  await readable.mapAsync(GPUMapMode.READ);
  const [start = 0n, end = 0n] = new BigUint64Array(readable.getMappedRange());
  for (const part of [querySet, resolved, readable]) part.destroy();
  return Number(end - start) / 1e6;
}

/** The least of a few timings, of enough repeats to be seen on the clock. */
async function timeOf(dispatches: Dispatch[]): Promise<number> {
  const times: number[] = [];
  for (let repeats = 1; times.length < ROUNDS; ) {
    const taken = await milliseconds(Array<Dispatch[]>(repeats).fill(dispatches).flat());
    if (taken > LONG_MS && repeats === 1) return taken;
    if (taken < ENOUGH_MS && repeats < MOST_REPEATS && times.length === 0) repeats *= 4;
    // A clock can be reset in the middle of a pass.
    else times.push(taken > 0 ? taken / repeats : Infinity);
  }
  return Math.min(...times);
}

async function fastest(shapes: [string, number[]][], ways: Ways): Promise<string> {
  const made = own(() => ({ inputs: Object.fromEntries(shapes.map(([name, shape]) => [name, tf.fill(shape, 0.01)])) }));
  const run = (way: Way): tf.Tensor => {
    const result = way(made.inputs);
    return result instanceof tf.Tensor ? result : adopted(result);
  };
  try {
    await compileAhead(() => Object.values(ways).map(run));
    let best = { name: 'stock', time: Infinity };
    for (const [name, way] of Object.entries(ways)) {
      const { dispatches, dispose } = record(() => [run(way)]);
      const time = (await timeOf(dispatches).finally(dispose)) * (name === 'stock' ? STOCK_FAVOUR : 1);
      if (time < best.time) best = { name, time };
    }
    return best.name;
  } finally {
    made.dispose();
  }
}

/** Times what has been run and not timed yet, and remembers the choices. */
export function tune(): Promise<void> {
  const timeAll = async (): Promise<void> => {
    if (untimed.size === 0) return;
    for (const [key, { shapes, ways }] of untimed) {
      choices[key] = await fastest(shapes, ways);
      untimed.delete(key);
    }
    changes++;
    await settings.remember();
  };
  trials = trials.then(timeAll, timeAll);
  return trials;
}
