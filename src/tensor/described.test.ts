import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { readDescribed, writeDescribed } from './described';

test('a model file with any one bit of its weights flipped is refused', async () => {
  const tensors = new Map([
    ['weight', { shape: [50], values: new Float32Array(50).map((_, index) => Math.sin(index)) }],
  ]);
  const bytes = new Uint8Array(await writeDescribed({ description: 'a model', tensors }, 'key').arrayBuffer());
  const read = (file) => readDescribed(new Blob([file]), 'key', z.string());
  expect((await read(bytes)).tensors).toEqual(tensors);
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 200 }), fc.nat(7), (back, bit) =>
      expect(read(bytes.with(-back, bytes.at(-back) ^ (1 << bit))))
        .rejects.toThrow('damaged')
        .then(() => true),
    ),
    { seed: 1 },
  );
});
