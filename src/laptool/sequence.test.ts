import * as tf from '@tensorflow/tfjs';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { steadyTable } from '../case/frame-table';
import { Grid } from '../case/grid';
import { independentReader } from '../video/recording';
import { Sequence } from './sequence';

vi.mock('../tensor/pictures', () => ({ withSampler: async (picture, use) => use(picture) }));

/** A sequence whose network reports, as its scores, the frames that made up the window. */
function setUp() {
  const encoded = [];
  const table = steadyTable(5000, 25);
  const reader = () => independentReader(async (frame) => ({ frame, pixels: { close() {} } }));
  const network = {
    prepare: ({ frame }) => frame,
    async encode(frame) {
      encoded.push(frame);
      return { features: tf.scalar(frame) };
    },
    read: async (current, earlier) => ({
      scores: [...earlier, current.features].map((features) => features.arraySync()),
    }),
  };
  const sequence = new Sequence({ table, reader }, new Grid(table));
  return { encoded, sequence, read: (frame, options) => sequence.read(network, frame, options) };
}

test('playing passes each frame through the CNN once', async () => {
  const { encoded, read } = setUp();
  const frames = [...Array(100).keys()];
  for (const frame of frames) expect(await read(frame, { hurry: true })).toMatchObject({ provisional: false });
  expect(encoded).toEqual(frames);
});

test('a frame has the same window however it is reached, even with reads overlapping', () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.nat(120), fc.boolean())), fc.nat(120), async (route, frame) => {
      const { read } = setUp();
      const readings = await Promise.all([...route.map(([stop, hurry]) => read(stop, { hurry })), read(frame)]);
      expect(readings.at(-1)).toEqual(await setUp().read(frame));
      for (const reading of readings) {
        if (!reading.provisional) expect(reading).toEqual(await setUp().read(reading.frame));
      }
    }),
    { seed: 1, numRuns: 40 },
  ));

test('in a hurry, a window with frames missing is provisional', async () => {
  const { read, encoded } = setUp();
  await read(90, { hurry: true });
  expect(await read(100, { hurry: true })).toMatchObject({ scores: [90, 90, 90, 90, 100], provisional: true });
  expect(encoded).toEqual([90, 100]);
});

test('the cache is bounded, and closing frees it', async () => {
  const before = tf.memory().numTensors;
  const { read, sequence } = setUp();
  for (let frame = 0; frame < 5000; frame += 25) await read(frame);
  expect(tf.memory().numTensors - before).toBeLessThanOrEqual(128);
  sequence.close();
  await expect.poll(() => tf.memory().numTensors).toBe(before);
});
