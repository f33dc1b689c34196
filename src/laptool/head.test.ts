import * as tf from '@tensorflow/tfjs';
import { beforeAll, expect, test } from 'vitest';
import { gruInput, gruRun } from '../tensor/gru';
import { registerWasmMatMul } from '../tensor/wasm-matmul';
import { enlargement, gradCam } from './grad-cam';
import { loadHead, storeHead, superclassLogits, toolLogits } from './head';
import { weightsOf } from './model-file';
import { calibrate, chooseSuperclasses, HeadTrainer, newHead, windowLogits } from './train-head';

const SUPERCLASSES = [[], [0], [1], [0, 2]];
const random = (shape, seed) => tf.randomNormal(shape, 0, 1, 'float32', seed);
const gap = (a, b) => a.sub(b).abs().max().arraySync();

beforeAll(registerWasmMatMul);

test.each(['cpu', 'wasm'])('on %s, Grad-CAM from the head alone equals full autodiff of each tool', async (backend) => {
  expect(await tf.setBackend(backend)).toBe(true);
  const head = newHead(24, 16, 3, SUPERCLASSES, 1);
  const map = random([49, 24], 1).relu().mul(3);
  const state = gruRun(
    head.gru,
    [2, 3, 4, 5].map((seed) => gruInput(head.gru, random([1, 24], seed))),
  );
  const inputOf = (activations) => gruInput(head.gru, activations.mean(0, true));

  const byTheBook = tf.stack(
    [0, 1, 2].map((tool) => {
      const gradient = tf.grad((activations) =>
        toolLogits(head, state, inputOf(activations)).slice([0, tool], [1, 1]).sum(),
      )(map);
      return map.mul(gradient.mean(0)).sum(1);
    }),
  );
  const largest = byTheBook.abs().max().arraySync();
  expect(largest).toBeGreaterThan(1e-3);
  expect(gap(gradCam(head, state, inputOf(map), map), byTheBook)).toBeLessThan(1e-4 * largest);
});

test('an enlarged map keeps a level one level, and a peak in its cell', () => {
  const enlarge = enlargement(7, 21);
  expect(gap(tf.ones([1, 49]).matMul(enlarge), 1)).toBeLessThan(1e-5);
  expect(
    tf
      .eye(49)
      .slice([2 * 7 + 5], [1])
      .matMul(enlarge)
      .argMax(1)
      .arraySync(),
  ).toEqual([7 * 21 + 16]);
});

test('training learns which features mean which tools, and the result survives storing', () => {
  const head = newHead(3, 16, 3, SUPERCLASSES, 1);
  const tools = Array.from({ length: 32 }, (_, item) => SUPERCLASSES[item % 4]);
  const signal = tf.tensor2d(tools.map((label) => [0, 1, 2].map((tool) => Number(label.includes(tool)))));
  const windows = (seed) =>
    [0, 1, 2, 3, 4].map((step) =>
      random([32, 3], 5 * seed + step)
        .mul(0.15)
        .add(signal),
    );
  const trainer = new HeadTrainer(head, SUPERCLASSES);
  const losses = Array.from({ length: 60 }, (_, step) =>
    tf.tidy(() => trainer.step({ steps: windows(step + 1), tools }, 0.03)),
  );
  expect(losses.at(-1)).toBeLessThan(losses[0] / 5);

  const stored = loadHead(weightsOf(new Map(storeHead(head))));
  const decided = superclassLogits(stored, windowLogits(stored, windows(999)).sigmoid())
    .argMax(1)
    .arraySync();
  expect(decided.map((superclass) => SUPERCLASSES[superclass])).toEqual(tools);
});

test('calibration brings confidence to how often it is right', () => {
  const labels = Array.from({ length: 20 }, (_, row) => (row < 8 || row === 19 ? [0] : []));
  const logits = tf.tensor2d(labels.map((_, row) => [row < 10 ? 5 : -5]));
  const { weight, bias } = calibrate({ weight: tf.ones([1, 1]), bias: tf.zeros([1]) }, logits, labels);
  expect(
    gap(
      tf
        .tensor2d([[5], [-5]])
        .matMul(weight)
        .add(bias)
        .sigmoid(),
      [[0.8], [0.1]],
    ),
  ).toBeLessThan(0.01);
});

test('superclasses are the commonest combinations that cover 99.5%', () => {
  const labels = [...Array(6).fill([1]), ...Array(700).fill([0, 2]), ...Array(290).fill([]), ...Array(4).fill([2])];
  expect(chooseSuperclasses(labels)).toEqual([[0, 2], [], [1]]);
});
