import * as tf from '@tensorflow/tfjs';
import PQueue from 'p-queue';
import { fillWindow } from '../case/grid';
import { deviceLost, startBackend } from '../tensor/backend';
import type { BackendChoice, Compute } from '../tensor/compute';
import type { ModelFile } from './model-file';
import { Network } from './network';

/** Higher goes first. */
export const URGENCY = { onScreen: 1, wholeCase: 0 } as const;

// A job's failure can be heard of a moment before the loss that caused it.
const LOSS_NEWS_MS = 250;

/** Builds a network and runs it once, which compiles its shaders and finds weights of the wrong shape. */
async function warmNetwork(model: ModelFile): Promise<Network> {
  const network = new Network(model);
  try {
    const frame = network.encode((_, { size }) => tf.zeros([size, size, 3]));
    await network.read(frame, fillWindow([], frame.features), false).finally(() => tf.dispose(frame));
    return network;
  } catch (cause) {
    network.dispose();
    throw new Error('Its weights do not fit together.', { cause });
  }
}

/** The one queue for compute. It holds the network, and moves it to wasm if the GPU is lost. */
export class Engine {
  readonly started: Promise<void>;
  private readonly queue = new PQueue({ concurrency: 1 });
  private loaded: { model: ModelFile; network: Network } | undefined;
  private loss: Promise<boolean> | undefined;
  private lost = false;

  constructor(
    choice: BackendChoice,
    private readonly announce: (compute: Compute) => void,
  ) {
    this.started = startBackend(choice).then((compute) => {
      announce(compute);
      if (compute.backend === 'webgpu') this.loss = deviceLost().then(() => (this.lost = true));
    });
  }

  /** If `model` cannot be used, the one before it stays. */
  load(model: ModelFile): Promise<void> {
    return this.enqueue(URGENCY.onScreen, async () => {
      const network = await warmNetwork(model);
      this.loaded?.network.dispose();
      this.loaded = { model, network };
    });
  }

  /** `job` is run again, with a new network, if the GPU is lost under it. */
  run<Result>(urgency: number, job: (network: Network) => Promise<Result>): Promise<Result> {
    return this.enqueue(urgency, () => {
      if (!this.loaded) throw new Error('No model is loaded.');
      return job(this.loaded.network);
    });
  }

  private enqueue<Result>(priority: number, job: () => Promise<Result>): Promise<Result> {
    const attempt = async (): Promise<Result> => {
      await this.started;
      if (this.lost) await this.moveToWasm();
      try {
        return await job();
      } catch (error) {
        const lost =
          this.loss && (await Promise.race([this.loss, new Promise((resolve) => setTimeout(resolve, LOSS_NEWS_MS))]));
        if (!lost) throw error;
        return attempt();
      }
    };
    return this.queue.add(attempt, { priority });
  }

  private async moveToWasm(): Promise<void> {
    this.lost = false;
    this.loss = undefined;
    this.loaded?.network.dispose();
    this.announce(await startBackend('wasm'));
    if (this.loaded) this.loaded.network = new Network(this.loaded.model);
  }
}
