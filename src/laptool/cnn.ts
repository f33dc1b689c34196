import * as tf from '@tensorflow/tfjs';
import type { Compute } from '../tensor/compute';
import { type Owned, own } from '../tensor/owned';
import { replayed } from '../tensor/replay';
import type { StoredTensor } from '../tensor/safetensors';
import { compileAhead } from '../tensor/webgpu/commands';
import { Weights, withPrefix } from '../tensor/weights';
import { BACKBONES } from './backbones';
import { BACKBONE } from './backbones/layers';
import type { ModelFile } from './model-file';

/** A model's backbone, wherever it runs. [pictures, size, size, 3] → [pictures, height, width, channels] */
export interface Cnn extends Owned {
  run(input: tf.Tensor4D): Promise<tf.Tensor4D>;
}

/** A worker that holds a backbone. */
export interface CnnHelper extends Owned {
  load(model: ModelFile): Promise<void>;
  run(input: StoredTensor): Promise<StoredTensor>;
}

/** On this thread's own backend. */
export function localCnn({ description, tensors }: ModelFile): Cnn {
  const built = own(() => ({ backbone: BACKBONES[description.backbone].build(new Weights(tensors)) }));
  const replay = replayed((input: tf.Tensor4D): [tf.Tensor4D] => [built.backbone(input)]);
  let compiled: Promise<void> | undefined;
  return {
    async run(input) {
      if (tf.getBackend() === 'webgpu') compiled ??= compileAhead(() => built.backbone(input));
      await compiled;
      return replay.run(input)[0];
    },
    dispose() {
      replay.dispose();
      built.dispose();
    },
  };
}

/**
 * A frame to each core. tfjs's own threads share out each layer instead, and wait for one another so often that on a
 * busy machine they are slower than one; they also need headers that plain hosts do not send.
 */
async function pooledCnn({ description, tensors }: ModelFile, helpers: CnnHelper[]): Promise<Cnn> {
  const model = { description, tensors: withPrefix(tensors, BACKBONE) };
  const dispose = (): void => {
    for (const helper of helpers) helper.dispose();
  };
  await Promise.all(helpers.map((helper) => helper.load(model))).catch((error: unknown) => {
    dispose();
    throw error;
  });
  const desks = helpers.map((helper) => ({ helper, jobs: 0 }));
  // A picture waits at the worker that will be free first, so that none idles until this thread hears from it.
  const run = async (input: tf.Tensor4D): Promise<tf.Tensor4D> => {
    const desk = desks.reduce((best, each) => (each.jobs < best.jobs ? each : best));
    desks.push(...desks.splice(desks.indexOf(desk), 1));
    desk.jobs++;
    const { values, shape } = await desk.helper
      .run({ shape: input.shape, values: input.dataSync<'float32'>() })
      .finally(() => desk.jobs--);
    return tf.tensor<tf.Rank>(values, shape) as tf.Tensor4D;
  };
  return { run, dispose };
}

export async function startCnn(model: ModelFile, compute: Compute, startHelper: () => CnnHelper): Promise<Cnn> {
  return compute.backend === 'wasm'
    ? pooledCnn(model, Array.from({ length: compute.cores }, startHelper))
    : localCnn(model);
}
