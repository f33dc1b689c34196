/** Beneath tfjs's WebGPU backend: its dispatches, noted down so that they can be made again without it. */
import * as tf from '@tensorflow/tfjs';
import { type Owned, own } from '../owned';
import { gpu } from './program';

export interface Dispatch {
  pipeline: GPUComputePipeline;
  group: GPUBindGroup;
  counts: [number, number, number];
}

/** tfjs's own command encoder, so that our commands keep their place among its. */
export function commands(): GPUCommandEncoder {
  gpu().ensureCommandEncoderReady();
  gpu().endComputePassEncoder();
  return (gpu() as unknown as { commandEncoder: GPUCommandEncoder }).commandEncoder;
}

export function submit(): void {
  commands();
  gpu().submitQueue();
}

export function bufferOf({ dataId }: tf.TensorInfo): GPUBuffer {
  gpu().uploadToGPU(dataId);
  return gpu().tensorMap.get(dataId).resource as GPUBuffer;
}

export function dispatch(all: readonly Dispatch[], timestampWrites?: GPUComputePassTimestampWrites): void {
  const pass = commands().beginComputePass({ timestampWrites });
  for (const { pipeline, group, counts } of all) {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(...counts);
  }
  pass.end();
}

/** Runs `work` while `changes` stand in for an object's own members. */
function meanwhile<Target extends object, Result>(
  target: Target,
  changes: Partial<Target>,
  work: () => Result,
): Result {
  const before = Object.fromEntries(Object.keys(changes).map((name) => [name, target[name as keyof Target]]));
  Object.assign(target, changes);
  try {
    return work();
  } finally {
    Object.assign(target, before);
  }
}

export type Recorded = Owned & { outputs: tf.Tensor[]; dispatches: Dispatch[] };

/** Runs `work`, and keeps its dispatches with every buffer that they use. */
export function record(work: () => tf.Tensor[]): Recorded {
  const backend = gpu();
  const { device, bufferManager } = backend;
  const [run, createGroup] = [backend.runWebGPUProgram.bind(backend), device.createBindGroup.bind(device)];
  const dispatches: Dispatch[] = [];
  const groups: GPUBindGroup[] = [];
  const held: Parameters<typeof bufferManager.releaseBuffer>[] = [];
  const createBindGroup: typeof createGroup = (descriptor) =>
    groups[groups.push(createGroup(descriptor)) - 1] as GPUBindGroup;
  const runWebGPUProgram: typeof run = (program, ...rest) => {
    const result = run(program, ...rest);
    const group = groups.pop();
    if (group) dispatches.push({ pipeline: program.pipeline as GPUComputePipeline, group, counts: program.dispatch });
    return result;
  };
  // tfjs frees buffers when it submits.
  submit();
  const made = meanwhile(bufferManager, { releaseBuffer: (...call) => held.push(call) }, () =>
    meanwhile(device, { createBindGroup }, () =>
      meanwhile(backend, { runWebGPUProgram }, () => {
        const owned = own(() => ({ outputs: tf.tidy(work) }));
        submit();
        return owned;
      }),
    ),
  );
  const dispose = (): void => {
    made.dispose();
    // Commands that are not yet submitted may use its uniforms.
    if (gpu() === backend) submit();
    for (const call of held) bufferManager.releaseBuffer(...call);
  };
  return { outputs: made.outputs, dispatches, dispose };
}

/** Compiles the shaders that `work` needs, side by side and off this thread, without running them. */
export async function compileAhead(work: () => unknown): Promise<void> {
  const backend = gpu() as unknown as { pipelineCache: Record<string, unknown> };
  // tfjs throws on a pipeline that is still to come, so other work must not see these yet.
  const coming = Object.create(backend.pipelineCache) as Record<string, unknown>;
  tf.env().set('WEBGPU_ENGINE_COMPILE_ONLY', true);
  try {
    meanwhile(backend, { pipelineCache: coming }, () => tf.tidy(() => void work()));
  } finally {
    tf.env().set('WEBGPU_ENGINE_COMPILE_ONLY', false);
  }
  const pipelines = await Promise.all(Object.values(coming));
  for (const [index, key] of Object.keys(coming).entries()) backend.pipelineCache[key] = pipelines[index];
}
