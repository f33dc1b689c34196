/** A backbone's forward pass, from pictures that are already where it computes to its last map in JavaScript. */
import * as tf from '@tensorflow/tfjs';
import { BACKBONES } from '../laptool/backbones';
import { localCnn } from '../laptool/cnn';
import type { ModelFile } from '../laptool/model-file';
import { useOwnKernels } from '../tensor/backend';
import { type Owned, own } from '../tensor/owned';
import { tune } from '../tensor/webgpu/tuning';
import { Weights } from '../tensor/weights';
import type { Contender } from './race';

export type Entrant = Owned & { run: Contender };

export const picturesFor = ({ description: { input } }: ModelFile, batch: number): tf.Tensor4D =>
  tf.randomUniform([batch, input.size, input.size, 3], -2, 2, 'float32', 1);

export const valuesOf = (tensor: tf.Tensor): Promise<Float32Array> =>
  tensor.data<'float32'>().finally(() => tensor.dispose());

/** As the product runs it, which on a real GPU is once it has been tuned. */
export async function ourForward(model: ModelFile, pictures: tf.Tensor4D, software: boolean): Promise<Entrant> {
  const cnn = localCnn(model);
  const run: Contender = async () => valuesOf(await cnn.run(pictures));
  await run();
  if (!software) await tune();
  return { run, dispose: cnn.dispose };
}

export async function withStockKernels<Result>(work: () => Promise<Result>): Promise<Result> {
  useOwnKernels(false);
  return work().finally(() => useOwnKernels(true));
}

/** The same network, with its batch norms folded, on tfjs's own kernels. */
export function stockForward({ description, tensors }: ModelFile, pictures: tf.Tensor4D): Entrant {
  const { backbone, dispose } = own(() => ({ backbone: BACKBONES[description.backbone].build(new Weights(tensors)) }));
  return { run: () => withStockKernels(() => valuesOf(tf.tidy(() => backbone(pictures)))), dispose };
}
