import * as tf from '@tensorflow/tfjs';
import PQueue from 'p-queue';
import { fillWindow } from '../case/grid';
import { sleep } from '../case/sleep';
import { deviceLost, startBackend } from '../tensor/backend';
import type { BackendChoice, Compute } from '../tensor/compute';
import { type CnnHelper, startCnn } from './cnn';
import type { ModelFile } from './model-file';
import { Network } from './network';
import { smootherLogits } from './smoother';

/** Higher goes first. */
export const URGENCY = { onScreen: 1, wholeCase: 0 } as const;

// A GPU's failure, always a DOMException, can be heard of well before the loss that caused it.
const LOSS_NEWS_MS = 10_000;

/** Runs a network once, which compiles its shaders and finds weights of the wrong shape. */
async function warmUp(network: Network): Promise<void> {
  try {
    const frame = await network.encode(network.prepare((_, { size }) => tf.zeros([size, size, 3])));
    const { maps } = await network.read(frame, fillWindow([], frame.features), true).finally(() => tf.dispose(frame));
    maps?.close();
    for (const smoother of Object.values(network.smoothers))
      if (smoother) tf.tidy(() => void smootherLogits(smoother, tf.zeros([1, 1, smoother.out.bias.size + 1])));
  } catch (cause) {
    throw cause instanceof DOMException ? cause : new Error('Its weights do not fit together.', { cause });
  }
}

/** The one queue for compute. It holds the network, and moves it to wasm if the GPU is lost. */
export class Engine {
  readonly started: Promise<void>;
  private readonly queue = new PQueue();
  private readonly changes = new PQueue({ concurrency: 1 });
  private compute: Compute | undefined;
  private loaded: { model: ModelFile; network: Network } | undefined;
  private loss: Promise<true> | undefined;

  constructor(
    choice: BackendChoice,
    private readonly startHelper: () => CnnHelper,
    private readonly announce: (compute: Compute) => void,
  ) {
    this.started = this.alone(() => this.start(choice));
  }

  /** How many jobs keep the hardware busy: one more than can compute at once, which is made ready meanwhile. */
  get lanes(): number {
    return 1 + (this.compute?.backend === 'wasm' ? this.compute.cores : 1);
  }

  /** If `model` cannot be used, the one before it stays. */
  load(model: ModelFile): Promise<void> {
    return this.retryingOnLoss((begin) => this.alone(() => begin(() => this.build(model))));
  }

  /** `job` is run again, with a new network, if the GPU is lost under it. */
  run<Result>(priority: number, job: (network: Network) => Promise<Result>): Promise<Result> {
    const withNetwork = (): Promise<Result> =>
      this.loaded ? job(this.loaded.network) : Promise.reject(new Error('No model is loaded.'));
    return this.retryingOnLoss((begin) => this.queue.add(() => begin(withNetwork), { priority }));
  }

  /** Runs `change` while no job does. */
  alone(change: () => unknown): Promise<void> {
    return this.changes.add(async () => {
      this.queue.pause();
      try {
        await this.queue.onPendingZero();
        await change();
      } finally {
        this.queue.start();
      }
    });
  }

  private async retryingOnLoss<Result>(
    schedule: (begin: (work: () => Promise<Result>) => Promise<Result>) => Promise<Result>,
  ): Promise<Result> {
    let loss: Promise<true> | undefined;
    try {
      return await schedule((work) => {
        loss = this.loss;
        return work();
      });
    } catch (error) {
      if (!loss || !(error instanceof DOMException) || !(await Promise.race([loss, sleep(LOSS_NEWS_MS)]))) throw error;
      return this.retryingOnLoss(schedule);
    }
  }

  private async start(choice: BackendChoice): Promise<void> {
    this.loss = undefined;
    this.compute = await startBackend(choice);
    this.queue.concurrency = this.lanes;
    this.announce(this.compute);
    if (this.compute.backend !== 'webgpu') return;
    this.loss = deviceLost().then(() => {
      void this.alone(async () => {
        await this.start('wasm');
        if (this.loaded) await this.build(this.loaded.model);
      });
      return true;
    });
  }

  private async build(model: ModelFile): Promise<void> {
    const cnn = await startCnn(model, this.compute as Compute, this.startHelper);
    let network: Network | undefined;
    try {
      network = new Network(model, cnn);
      await warmUp(network);
    } catch (error) {
      (network ?? cnn).dispose();
      throw error;
    }
    this.loaded?.network.dispose();
    this.loaded = { model, network };
  }
}
