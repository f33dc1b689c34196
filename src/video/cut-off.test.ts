import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isCutOffAsf, isCutOffAvi, isCutOffMatroska, isCutOffMp4 } from './cut-off';

test.each([
  ['plain.mp4', isCutOffMp4],
  ['index-first.mp4', isCutOffMp4],
  ['plain.mkv', isCutOffMatroska],
  ['plain.webm', isCutOffMatroska],
  ['part2.avi', isCutOffAvi],
])('%s is cut off wherever it is cut, and not when whole or padded', async (name, isCutOff) => {
  const file = new Blob([readFileSync(`e2e/fixtures/${name}`)]);
  expect(await isCutOff(file)).toBe(false);
  expect(await isCutOff(new Blob([file, new Uint8Array(100)]))).toBe(false);
  expect(await isCutOff(new Blob([file, 'a trailer from the recorder']))).toBe(false);
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 64, max: file.size - 1 }), (length) => isCutOff(file.slice(0, length))),
    { seed: 1 },
  );
});

test('a WMV is cut off if its pictures are, and not for want of the index after them', async () => {
  const file = new Blob([readFileSync('e2e/fixtures/old.wmv')]);
  const lengths = [100, 3000, file.size - 10, file.size];
  expect(await Promise.all(lengths.map((length) => isCutOffAsf(file.slice(0, length))))).toEqual([
    true,
    true,
    false,
    false,
  ]);
});
