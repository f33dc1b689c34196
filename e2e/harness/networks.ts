import * as tf from '@tensorflow/tfjs';
import { Grid } from '../../src/case/grid';
import { inceptionV1 } from '../../src/laptool/backbones/inception-v1';
import { channelMeans } from '../../src/laptool/backbones/layers';
import { localCnn } from '../../src/laptool/cnn';
import { gradCam } from '../../src/laptool/grad-cam';
import { loadHead, superclassLogits, toolLogits } from '../../src/laptool/head';
import { readModel, weightsOf } from '../../src/laptool/model-file';
import { Network } from '../../src/laptool/network';
import { Sequence } from '../../src/laptool/sequence';
import { activated } from '../../src/tensor/activation';
import { gruRun } from '../../src/tensor/gru';
import { withSampler } from '../../src/tensor/pictures';
import { openRecording } from '../../src/video/open';
import { fetchStarterModel } from '../../src/workers/start';
import reference from '../fixtures/reference.json';
import { seededWeights } from './seeded-weights';

const values = async (tensor) => [...(await tensor.data())];

async function setUp(files) {
  const model = await readModel(await fetchStarterModel());
  const network = new Network(model, localCnn(model));
  const window = reference.window.map((name) => files.find((file) => file.name === name));
  const recording = await openRecording({ kind: 'images', files: window, rate: 5 });
  const prepare = async (frame) =>
    withSampler(await recording.reader().read(frame), (sample) => network.prepare(sample));
  return { model, network, recording, prepare };
}

/** The same quantities as reference.json's `starter`, from pixels. */
export async function starter(files) {
  const { model, network, recording, prepare } = await setUp(files);
  const { scores, area, maps } = await new Sequence(recording, new Grid(recording.table)).read(network, 4, {
    withMaps: true,
  });
  const [first, second, current] = await Promise.all(
    [0, 2, 4].map(async (frame) => network.encode(await prepare(frame))),
  );
  const head = loadHead(weightsOf(model.tensors));
  const state = gruRun(
    head.gru,
    [first, first, second, second].map((frame) => frame.features),
  );
  const logits = toolLogits(head, state, current.features);
  const pen = new OffscreenCanvas(maps.width, maps.height).getContext('2d');
  pen.drawImage(maps, 0, 0);
  return {
    area,
    scores,
    pooled: await values(current.map.mean(0)),
    logits: await values(logits),
    superclassLogits: await values(superclassLogits(head, logits.sigmoid())),
    gradCam: await values(gradCam(head, state, current.features, current.map)),
    heat: [...pen.getImageData(0, 0, maps.width, maps.height).data].filter((_, byte) => byte % 4 === 3),
  };
}

export async function inception(files) {
  const { prepare } = await setUp(files);
  const map = inceptionV1(weightsOf(seededWeights(reference.inception.shapes)))((await prepare(4)).input);
  return { pooled: await values(channelMeans(map)), byPosition: await values(map.mean(3)) };
}

/** The largest gap between the cpu backend and the current one, for each convolution. */
export async function convolutions(cases) {
  const backend = tf.getBackend();
  const gaps = [];
  for (const [seed, { input, size, outputs, depthwise, activation, ...geometry }] of cases.entries()) {
    const run = async (name) => {
      await tf.setBackend(name);
      const random = (shape, offset) => tf.randomUniform(shape, -2, 2, 'float32', 3 * seed + offset);
      const filter = random([size, size, input[3], depthwise ? 1 : outputs], 1);
      const call = { x: random(input, 2), filter, bias: random([depthwise ? input[3] : outputs], 3), ...geometry };
      const convolve = depthwise ? tf.fused.depthwiseConv2d : tf.fused.conv2d;
      return values(activated(activation, (fused) => convolve({ ...call, activation: fused })));
    };
    const [expected, actual] = [await run('cpu'), await run(backend)];
    gaps.push(Math.max(...expected.map((value, index) => Math.abs(value - actual[index]))));
  }
  return gaps;
}
