import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readSafetensors, writeSafetensors } from './safetensors';

const tensor = fc.array(fc.nat(4), { maxLength: 3 }).chain((shape) => {
  const length = shape.reduce((product, side) => product * side, 1);
  return fc.record({ shape: fc.constant(shape), values: fc.float32Array({ minLength: length, maxLength: length }) });
});
const name = fc.string({ unit: 'grapheme' }).map((text) => `layer.${text}`);
const file = fc.record({
  tensors: fc.array(fc.tuple(name, tensor)).map((entries) => new Map(entries)),
  metadata: fc.dictionary(name, fc.string({ unit: 'grapheme' })),
});

test('what is written is read back', () =>
  fc.assert(
    fc.asyncProperty(file, async (written) => {
      expect(readSafetensors(await writeSafetensors(written).arrayBuffer())).toEqual(written);
    }),
    { seed: 1 },
  ));

test('a file that stops short is refused', () =>
  fc.assert(
    fc.asyncProperty(file, fc.nat(), async (written, place) => {
      const bytes = await writeSafetensors(written).arrayBuffer();
      expect(() => readSafetensors(bytes.slice(0, place % bytes.byteLength))).toThrow(/cut off|not a safetensors file/);
    }),
    { seed: 1 },
  ));
