import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isBrokenProgram, isBrokenTransport } from './framing';

test.each([
  ['mpeg2.mpg', isBrokenProgram],
  ['late-start.m2ts', isBrokenTransport],
  ['mpeg2-interlaced.m2ts', isBrokenTransport],
])('%s is broken when a stretch is overwritten or missing, and not when whole', async (name, isBroken) => {
  const bytes = readFileSync(`e2e/fixtures/${name}`);
  expect(await isBroken(new Blob([bytes]))).toBe(false);
  expect(await isBroken(new Blob([bytes.subarray(0, 188 * 12), bytes.subarray(188 * 19)]))).toBe(true);
  expect(await isBroken(new Blob([bytes.fill(0, 2000, 2600)]))).toBe(true);
});
