import * as tf from '@tensorflow/tfjs';
import { beforeAll, expect, test } from 'vitest';
import { failuresOf, KERNEL_CHECKS } from '../../testing/kernel-checks';
import { Optimiser } from '../optimiser';
import { useWasm } from './kernels';

beforeAll(useWasm);

test.each(Object.keys(KERNEL_CHECKS))('wasm agrees with the cpu backend: %s', async (name) => {
  const before = tf.memory().numTensors;
  expect(await failuresOf(name, 60)).toEqual([]);
  expect(tf.memory().numTensors).toBe(before);
});

test.each([
  ['adam', () => tf.train.adam(0.1, 0.9, 0.999, 1e-8)],
  ['sgd', () => tf.train.momentum(0.1, 0.9)],
])("our %s moves a variable as tfjs's does", (name, make) => {
  const [ours, theirs] = [0, 1].map(() => tf.variable(tf.randomNormal([9], 0, 1, 'float32', 1)));
  const [optimiser, stock] = [new Optimiser(name), make()];
  for (let step = 2; step < 9; step++) {
    const gradient = tf.randomNormal([9], 0, 1, 'float32', step);
    optimiser.step(new Map([[ours, gradient]]), 0.1);
    stock.applyGradients({ [theirs.name]: gradient });
  }
  expect(ours.sub(theirs).abs().max().arraySync()).toBeLessThan(1e-5);
});

test('the packed copy of a weight is freed with it', () => {
  const multiply = () => tf.tidy(() => void tf.ones([2, 1000]).matMul(tf.ones([1000, 1000])));
  const heapBytes = () => tf.backend().wasm.HEAPU8.length;
  multiply();
  const before = heapBytes();
  for (let step = 0; step < 100; step++) multiply();
  expect(heapBytes() - before).toBeLessThan(50e6);
});
