import * as tf from '@tensorflow/tfjs';
import { at } from '../case/arrays';
import { adopted } from './kernel-set';
import { type Owned, own } from './owned';
import { bufferOf, commands, dispatch, type Recorded, record } from './webgpu/commands';
import { gpu } from './webgpu/program';
import { tuningRevision } from './webgpu/tuning';

export type Replayed<In extends tf.Tensor[], Out extends tf.Tensor[]> = Owned & { run(...inputs: In): Out };

const blankLike = ({ shape, dtype }: tf.Tensor): tf.Tensor => adopted(gpu().makeTensorInfo(shape, dtype));

function copy(from: tf.Tensor, to: tf.Tensor): tf.Tensor {
  const [source, target] = [bufferOf(from), bufferOf(to)];
  commands().copyBufferToBuffer(source, 0, target, 0, 4 * from.size);
  return to;
}

/**
 * A function that always runs the same kernels. On WebGPU they are recorded once, with their buffers and bind groups, and
 * later calls only dispatch them: on a GPU, tfjs's own work for a kernel takes longer than the kernel.
 */
export function replayed<In extends tf.Tensor[], Out extends tf.Tensor[]>(
  work: (...inputs: In) => Out,
): Replayed<In, Out> {
  if (tf.getBackend() !== 'webgpu') return { run: (...inputs) => tf.tidy(() => work(...inputs)), dispose: () => {} };
  let kept: { key: string; slots: Owned & { inputs: tf.Tensor[] }; recorded?: Recorded } | undefined;
  const dispose = (): void => {
    kept?.recorded?.dispose();
    kept?.slots.dispose();
    kept = undefined;
  };
  const run = (...inputs: In): Out => {
    const key = `${tuningRevision()} ${inputs.map(({ shape }) => shape).join(' ')}`;
    if (kept?.key !== key) dispose();
    kept ??= { key, slots: own(() => ({ inputs: inputs.map(blankLike) })) };
    const slots = kept.slots.inputs.map((slot, index) => copy(at(inputs, index), slot));
    if (kept.recorded) dispatch(kept.recorded.dispatches);
    else kept.recorded = record(() => work(...(slots as In)));
    return kept.recorded.outputs.map((output) => copy(output, blankLike(output))) as Out;
  };
  return { run, dispose };
}
