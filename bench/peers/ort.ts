/** onnxruntime-web, with its best settings. */
import type * as tf from '@tensorflow/tfjs';
import type * as Ort from 'onnxruntime-web';
import { type Entrant, valuesOf } from '../../src/benchmark/forward';
import type { ModelFile } from '../../src/laptool/model-file';
import { toOnnx } from './onnx';

export type Runtime = typeof Ort;

/** From its own files, unbundled, since it starts its threads from them. */
export const loadOrt = (kind: 'wasm' | 'webgpu'): Promise<Runtime> =>
  import(/* @vite-ignore */ `${location.origin}/ort.${kind}.min.mjs`);

/** With a thread for each core. From pictures with their channels first to the last map. */
export async function ortOnWasm(
  ort: Runtime,
  model: ModelFile,
  like: tf.Tensor4D,
): Promise<{ run(pictures: Float32Array): Promise<Ort.Tensor>; dispose(): void }> {
  if (!crossOriginIsolated) throw new Error('Without isolation, ORT would have no threads.');
  ort.env.wasm.numThreads = navigator.hardwareConcurrency;
  const session = await ort.InferenceSession.create(await toOnnx(model, like), { executionProviders: ['wasm'] });
  const [batch, height, width] = like.shape;
  return {
    run: async (pictures) =>
      (await session.run({ pictures: new ort.Tensor(pictures, [batch, 3, height, width]) })).map as Ort.Tensor,
    dispose: () => void session.release(),
  };
}

export const channelsFirst = (pictures: tf.Tensor4D): Promise<Float32Array> =>
  valuesOf(pictures.transpose([0, 3, 1, 2]));

/** With graph capture, and its input and output in GPU buffers. */
export async function ortOnWebGpu(ort: Runtime, model: ModelFile, pictures: tf.Tensor4D): Promise<Entrant> {
  const session = await ort.InferenceSession.create(await toOnnx(model, pictures), {
    executionProviders: ['webgpu'],
    enableGraphCapture: true,
    preferredOutputLocation: 'gpu-buffer',
    logSeverityLevel: 3,
  });
  const device = (await ort.env.webgpu.device) as GPUDevice;
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
  const [input, output] = [session.inputMetadata, session.outputMetadata].map(([port]) => {
    const dims = (port as Ort.InferenceSession.TensorValueMetadata).shape.map(Number);
    const buffer = device.createBuffer({ size: dims.reduce((size, side) => size * side, 4), usage });
    return ort.Tensor.fromGpuBuffer(buffer, { dataType: 'float32', dims });
  }) as [Ort.Tensor, Ort.Tensor];
  device.queue.writeBuffer(
    input.gpuBuffer as GPUBuffer,
    0,
    (await channelsFirst(pictures)) as Float32Array<ArrayBuffer>,
  );
  const { size } = output.gpuBuffer as GPUBuffer;
  const readable = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  return {
    async run() {
      await session.run({ pictures: input }, { map: output });
      const commands = device.createCommandEncoder();
      commands.copyBufferToBuffer(output.gpuBuffer as GPUBuffer, 0, readable, 0, size);
      device.queue.submit([commands.finish()]);
      await readable.mapAsync(GPUMapMode.READ);
      const values = new Float32Array(readable.getMappedRange().slice(0));
      readable.unmap();
      return values;
    },
    dispose: () => void session.release(),
  };
}
