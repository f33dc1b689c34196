import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startOf } from './group-start';

const CONFIG = { codec: 'avc1.64001f' };
const SLICE = [0, 0, 1, 0x41, 0x88];
const packet = (...messages) => new Uint8Array([0, 0, 1, 6, ...messages.flat(), 0x80, ...SLICE]);
// The frames until recovery come first: a 1 is none, and 0001 011 is ten.
const [AT_ONCE, AFTER_TEN] = [
  [6, 1, 0b1100_0100],
  [6, 2, 0b0001_0111, 0b0001_0000],
];

test('a recovery point is found behind other messages, and tells an open start from a gradual one', () => {
  const other = fc
    .tuple(fc.constantFrom(0, 1, 5, 45), fc.array(fc.integer({ min: 4, max: 255 }), { minLength: 1, maxLength: 40 }))
    .map(([type, bytes]) => [type, bytes.length, ...bytes]);
  fc.assert(
    fc.property(fc.array(other, { maxLength: 4 }), (before) => {
      expect(startOf(packet(...before, AT_ONCE), CONFIG)).toBe('open');
      expect(startOf(packet(...before, AFTER_TEN), CONFIG)).toBe('gradual');
      expect(startOf(packet(...before), CONFIG)).toBe('none');
    }),
    { seed: 1 },
  );
});

test('a picture that needs nothing is a closed start, and any bytes at all get an answer', () => {
  expect(startOf(new Uint8Array([0, 0, 1, 0x65, 0x88, ...SLICE]), CONFIG)).toBe('closed');
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 60 }), (bytes) => {
      expect(startOf(packet([...bytes]), CONFIG)).toBeDefined();
    }),
    { seed: 1 },
  );
});

test.each([
  [1, 'none'],
  [19, 'closed'],
  [21, 'open'],
])('an HEVC slice of type %i, behind a parameter set, is the start "%s"', (type, start) => {
  const description = new Uint8Array(23).fill(1);
  const units = [33, type].map((each) => [each << 1, 1]);
  expect(startOf(new Uint8Array(units.flatMap((unit) => [0, 0, 1, ...unit])), { codec: 'hevc' })).toBe(start);
  expect(startOf(new Uint8Array(units.flatMap((unit) => [0, 2, ...unit])), { codec: 'hvc1', description })).toBe(start);
});
