/** The comparisons on wasm. Everyone has every core. */
import * as tf from '@tensorflow/tfjs';
import { type Remote, wrap } from 'comlink';
import pMap from 'p-map';
import { picturesFor, valuesOf } from '../../src/benchmark/forward';
import { race, standings } from '../../src/benchmark/race';
import type { Row } from '../../src/benchmark/table';
import { at } from '../../src/case/arrays';
import { fillWindow, Grid } from '../../src/case/grid';
import type { Area, Reading } from '../../src/case/reading';
import { startCnn } from '../../src/laptool/cnn';
import { Engine, URGENCY } from '../../src/laptool/engine';
import type { ModelFile } from '../../src/laptool/model-file';
import { type Encoded, Network } from '../../src/laptool/network';
import { Sequence } from '../../src/laptool/sequence';
import { startBackend } from '../../src/tensor/backend';
import { openRecording } from '../../src/video/open';
import type { Picture } from '../../src/video/picture';
import { startCnnWorker } from '../../src/workers/start-cnn';
import { throughCanvas } from '../peers/canvas';
import { channelsFirst, loadOrt, ortOnWasm } from '../peers/ort';
import type { Threaded } from './threaded.worker';

const ROUNDS = 9;
const FRAMES = 25;

async function stockWith(model: ModelFile): Promise<Remote<Threaded>> {
  const stock = wrap<Threaded>(new Worker(new URL('./threaded.worker.ts', import.meta.url), { type: 'module' }));
  await stock.load(model);
  return stock;
}

export async function forwardOnWasm(model: ModelFile, batch: number): Promise<Row> {
  const cnn = await startCnn(model, await startBackend('wasm'), startCnnWorker);
  const pictures = picturesFor(model, batch);
  const [singles, values, turned] = [
    pictures.split<tf.Tensor4D>(batch),
    await pictures.data<'float32'>(),
    await channelsFirst(pictures),
  ];
  const [peer, stock] = [await ortOnWasm(await loadOrt('wasm'), model, pictures), await stockWith(model)];
  const contenders = {
    Trocar: async () => {
      const maps = await Promise.all(singles.map(cnn.run));
      return valuesOf(tf.concat(maps)).finally(() => tf.dispose(maps));
    },
    ORT: async () => (await peer.run(turned)).data as Float32Array,
    'Stock tfjs': () => stock.forward(values, pictures.shape),
  };
  return standings(await race(contenders, { rounds: ROUNDS, warmUps: 3, tolerance: 1e-3, each: batch, turnMs: 250 }));
}

/** From decoded frames of the grid to each one's scores and maps. The peers are told the content area; we find it. */
export async function framesOnWasm(model: ModelFile, file: File): Promise<Row[]> {
  const engine = new Engine('wasm', startCnnWorker, () => {});
  await engine.started;
  await engine.load(model);
  const recording = await openRecording({ kind: 'videos', files: [file] });
  const [grid, reader] = [new Grid(recording.table), recording.reader()];
  const frames = grid.frames.slice(0, FRAMES);
  const pictures: Picture[] = [];
  for (const frame of frames) pictures.push(await reader.read(frame));
  const windowOf = (index: number): number[] => grid.windowOf(at(frames, index)).map((frame) => frames.indexOf(frame));
  const scoresOf = (readings: Reading[]): number[] =>
    readings.flatMap(({ scores, maps }) => {
      (maps as ImageBitmap).close();
      return scores;
    });

  let areas: Area[] = [];
  const ours = (concurrency: number) => async (): Promise<number[]> => {
    const sequence = new Sequence(recording, grid);
    const read = (frame: number, index: number): Promise<Reading> =>
      engine.run(URGENCY.onScreen, (network) =>
        sequence.read(network, frame, { picture: at(pictures, index), withMaps: true }),
      );
    const readings = await pMap(frames, read, { concurrency });
    sequence.close();
    areas = readings.map(({ area }) => area);
    return scoresOf(readings);
  };

  const { size, mean, deviation } = model.description.input;
  const peer = await ortOnWasm(await loadOrt('wasm'), model, picturesFor(model, 1));
  const input = new Float32Array(3 * size * size);
  const run = async (): Promise<tf.Tensor4D> => {
    const { data, dims } = await peer.run(input);
    return tf.tensor4d(data as Float32Array, dims as tf.ShapeMap['R4']);
  };
  const head = new Network(model, { run, dispose: () => {} });
  const withOrt = async (): Promise<number[]> => {
    const [encoded, readings] = [[] as Encoded[], [] as Reading[]];
    for (const [index, { pixels }] of pictures.entries()) {
      const { data } = throughCanvas(pixels, at(areas, index), size);
      for (let channel = 0, place = 0; channel < 3; channel++) {
        const [shift, scale] = [255 * at(mean, channel), 1 / 255 / at(deviation, channel)];
        for (let byte = channel; byte < data.length; byte += 4)
          input[place++] = ((data[byte] as number) - shift) * scale;
      }
      const frame = await head.encode({
        input: tf.zeros([1, 1, 1, 1]),
        area: tf.tensor1d(at(areas, index)),
        lit: tf.ones([1]),
      });
      const earlier = encoded.slice(-4).map(({ features }) => features);
      readings.push(await head.read(frame, fillWindow(earlier, frame.features), true));
      encoded.push(frame);
    }
    tf.dispose(encoded);
    return scoresOf(readings);
  };

  const stock = await stockWith(model);
  const directly = async (): Promise<number[]> => {
    await stock.restart();
    const scores: number[] = [];
    for (const [index, { pixels }] of pictures.entries())
      scores.push(...(await stock.frame(pixels, at(areas, index), windowOf(index))));
    return scores;
  };

  const contenders = { playing: ours(engine.lanes), single: ours(1), ORT: withOrt, 'Direct tfjs': directly };
  // A canvas shrinks a picture with other taps than ours, which moves a doubtful score.
  const {
    playing = [],
    single = [],
    ...peers
  } = await race(contenders, { rounds: 7, warmUps: 2, tolerance: 0.15, each: FRAMES });
  return [
    { Frames: 'One after another, as in playback', ...standings({ Trocar: playing, ...peers }) },
    { Frames: 'Each waited for', ...standings({ Trocar: single, ...peers }) },
  ];
}
