import * as tf from '@tensorflow/tfjs';
import seedrandom from 'seedrandom';
import { beforeAll, expect, test } from 'vitest';
import { randomMatrix, vectorOf } from '../tensor/dense';
import { newGru } from '../tensor/gru';
import { useWasm } from '../tensor/wasm/kernels';
import { Weights } from '../tensor/weights';
import { enlargement, gradCam } from './grad-cam';
import { loadHead, project, toolLogitsAfter } from './head';

const random = (shape, seed) => tf.randomNormal(shape, 0, 1, 'float32', seed);
const gap = (a, b) => a.sub(b).abs().max().arraySync();

beforeAll(useWasm);

test.each([
  ['cpu', 'GRU'],
  ['wasm', 'GRU'],
  ['wasm', 'no GRU'],
])('on %s, with %s, Grad-CAM from the head alone equals full autodiff of each tool', async (backend, kind) => {
  expect(await tf.setBackend(backend)).toBe(true);
  const draw = seedrandom('head');
  const gru = kind === 'GRU' ? newGru('gru', 24, 24, draw) : [];
  const head = loadHead(
    new Weights(new Map([...gru, ['fc1.weight', randomMatrix(3, 24, draw)], ['fc1.bias', vectorOf(3)]])),
  );
  const map = random([49, 24], 1).relu().mul(3);
  const logitsOf = toolLogitsAfter(
    head,
    [2, 3, 4, 5].map((seed) => project(head, random([1, 24], seed))),
  );
  const inputOf = (activations) => project(head, activations.mean(0, true));

  const byTheBook = tf.stack(
    [0, 1, 2].map((tool) => {
      const gradient = tf.grad((activations) => logitsOf(inputOf(activations)).slice([0, tool], [1, 1]).sum())(map);
      return map.mul(gradient.mean(0)).sum(1);
    }),
  );
  const largest = byTheBook.abs().max().arraySync();
  expect(largest).toBeGreaterThan(1e-3);
  expect(gap(gradCam(head, logitsOf, inputOf(map), map), byTheBook)).toBeLessThan(1e-4 * largest);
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
