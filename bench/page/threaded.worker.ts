/** Stock tfjs on wasm with its threads, which one page cannot have beside our single-threaded backend. */
import * as tf from '@tensorflow/tfjs';
import { getThreadsCount, setThreadsCount, setWasmPaths } from '@tensorflow/tfjs-backend-wasm';
import threaded from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-threaded-simd.wasm?url';
import { expose } from 'comlink';
import { at } from '../../src/case/arrays';
import type { Area } from '../../src/case/reading';
import { BACKBONES } from '../../src/laptool/backbones';
import type { Layer } from '../../src/laptool/backbones/layers';
import { type Head, loadHead, windowLogits } from '../../src/laptool/head';
import type { ModelFile } from '../../src/laptool/model-file';
import type { InputSpec } from '../../src/tensor/sampler';
import { Weights } from '../../src/tensor/weights';
import { throughCanvas } from '../peers/canvas';

let network: { backbone: Layer; head: Head; input: InputSpec };

async function start(): Promise<void> {
  const cores = navigator.hardwareConcurrency;
  // tfjs takes it that half of them are not real.
  Object.defineProperty(navigator, 'hardwareConcurrency', { value: 2 * cores });
  setThreadsCount(cores);
  const names = ['', '-simd', '-threaded-simd'].map((kind) => [`tfjs-backend-wasm${kind}.wasm`, threaded]);
  setWasmPaths(Object.fromEntries(names));
  await tf.setBackend('wasm');
  if (tf.getBackend() !== 'wasm' || getThreadsCount() !== cores) throw new Error('Stock tfjs did not get its threads.');
}
const started = start();

function inputOf(frame: VideoFrame, area: Area): tf.Tensor4D {
  const { size, mean, deviation } = network.input;
  return tf.browser
    .fromPixels(throughCanvas(frame, area, size))
    .toFloat()
    .div(255)
    .sub([...mean])
    .div([...deviation])
    .expandDims(0);
}

let inputs: tf.Tensor4D[] = [];

const api = {
  async load({ description, tensors }: ModelFile): Promise<void> {
    await started;
    const weights = new Weights(tensors);
    network = {
      backbone: BACKBONES[description.backbone].build(weights),
      head: loadHead(weights),
      input: description.input,
    };
  },

  forward(values: Float32Array, shape: tf.ShapeMap['R4']): Float32Array {
    return tf.tidy(() => network.backbone(tf.tensor4d(values, shape)).dataSync<'float32'>());
  },

  /** The direct way: the CNN on each of the window's five pictures, and a backward pass for each tool. Gives the scores. */
  frame(frame: VideoFrame, area: Area, window: number[]): Float32Array {
    inputs.push(tf.tidy(() => inputOf(frame, area)));
    frame.close();
    return tf.tidy(() => {
      const maps = window.map((index) => network.backbone(at(inputs, index)));
      const last = maps.pop() as tf.Tensor4D;
      const earlier = maps.map((map) => map.mean([1, 2]));
      const logitsOf = (map: tf.Tensor): tf.Tensor =>
        windowLogits(network.head, tf.stack([...earlier, map.mean([1, 2])]) as tf.Tensor3D).flatten();
      const scores = logitsOf(last).sigmoid().dataSync<'float32'>();
      for (const tool of scores.keys()) {
        const gradient = tf.grad((map) => logitsOf(map).slice(tool, 1))(last);
        last
          .mul(gradient.mean([1, 2]))
          .sum(3, true)
          .relu()
          .resizeBilinear([28, 28])
          .dataSync();
      }
      return scores;
    });
  },

  restart(): void {
    tf.dispose(inputs);
    inputs = [];
  },
};

export type Threaded = typeof api;

expose(api);
