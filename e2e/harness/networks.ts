import { Grid } from '../../src/case/grid';
import { inceptionV1 } from '../../src/laptool/backbones/inception-v1';
import { channelMeans } from '../../src/laptool/backbones/layers';
import { localCnn } from '../../src/laptool/cnn';
import { stackWindows } from '../../src/laptool/detect';
import { gradCam } from '../../src/laptool/grad-cam';
import { loadHead, toolLogitsAfter } from '../../src/laptool/head';
import { readModel } from '../../src/laptool/model-file';
import { Network } from '../../src/laptool/network';
import { Sequence } from '../../src/laptool/sequence';
import { lossGradients } from '../../src/laptool/training/joint';
import { LearningCnn } from '../../src/laptool/training/learning-cnn';
import { dense } from '../../src/tensor/dense';
import { withSampler } from '../../src/tensor/pictures';
import { storeTensor, Weights, withPrefix } from '../../src/tensor/weights';
import { openRecording } from '../../src/video/open';
import { fetchStarterModel } from '../../src/workers/start';
import reference from '../fixtures/reference.json';
import { seededWeights } from './seeded-weights';

const values = async (tensor) => [...(await tensor.data())];

const inceptionWeights = () => seededWeights(reference.inception.shapes, 'backbone.');

async function setUp(files, size = 224) {
  const model = await readModel(await fetchStarterModel());
  model.description.input.size = size;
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
  const head = loadHead(new Weights(model.tensors));
  const logitsOf = toolLogitsAfter(
    head,
    [first, first, second, second].map((frame) => frame.features),
  );
  const logits = logitsOf(current.features);
  const pen = new OffscreenCanvas(maps.width, maps.height).getContext('2d');
  pen.drawImage(maps, 0, 0);
  return {
    area,
    scores,
    pooled: await values(current.map.mean(0)),
    logits: await values(logits),
    superclassLogits: await values(dense(head.fc2, logits.sigmoid())),
    gradCam: await values(gradCam(head, logitsOf, current.features, current.map)),
    heat: [...pen.getImageData(0, 0, maps.width, maps.height).data].filter((_, byte) => byte % 4 === 3),
  };
}

export async function inception(files) {
  const { prepare } = await setUp(files);
  const map = inceptionV1(new Weights(inceptionWeights()))((await prepare(4)).input);
  return { pooled: await values(channelMeans(map)), byPosition: await values(map.mean(3)) };
}

/** The same quantities as reference.json's `gradients`, by the trainer's own two passes. */
export async function gradients(files, backbone) {
  const { size, shapes, presence, superclass } = reference.gradients[backbone];
  const { model, prepare } = await setUp(files, size);
  const layers = backbone === 'inception-v1' ? inceptionWeights() : withPrefix(model.tensors, 'backbone.');
  const weights = new Weights(new Map([...layers, ...seededWeights(shapes)]), true);
  const head = loadHead(weights);
  const cnn = new LearningCnn(backbone, weights, () => {});
  const pictures = await Promise.all([0, 2, 4].map(async (frame) => (await prepare(frame)).input.squeeze()));
  const [first, second, third] = await cnn.encode(pictures);
  const window = [first, first, second, second, third];
  const items = [window, window.toReversed()].map((pooled, item) => ({
    pooled,
    presence: presence[item],
    allowed: [0, 1, 2, 3].map((each) => each === superclass[item]),
  }));
  const losses = [];
  for (const { loss, ofHead, ofWindows } of lossGradients(head, stackWindows(items), items, true)) {
    const all = new Map([...ofHead, ...(await cnn.gradients(items, ofWindows))]);
    const marks = [...weights.variables]
      .filter(([, variable]) => all.has(variable))
      .map(async ([name, variable]) => {
        const found = (await storeTensor(all.get(variable))).values;
        const probe = seededWeights({ probe: [found.length, 1] }).get('probe').values;
        const dot = (other) => found.reduce((sum, value, index) => sum + value * other[index], 0);
        return [name, [Math.sqrt(dot(found)), dot(probe)]];
      });
    losses.push({ loss: (await values(loss))[0], marks: Object.fromEntries(await Promise.all(marks)) });
  }
  return losses;
}
