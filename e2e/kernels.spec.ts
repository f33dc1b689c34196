import { expect } from '@playwright/test';
import { test } from './support';

// Enough for each way that a kernel can be tuned to run to meet a few shapes. wasm has more, among the unit tests.
const CASES = {
  convolution: 24,
  'convolution of one pixel': 8,
  'depthwise convolution': 16,
  "convolution's gradients": 4,
  'matrix product': 24,
  'sums and means': 12,
  copies: 2,
  'GRU step': 3,
  optimisers: 3,
  attention: 4,
};

test('every kernel of ours agrees with the cpu backend on awkward shapes @both', async ({ harness: page }) => {
  expect(await page.evaluate(() => harness.kernelNames)).toEqual(Object.keys(CASES));
  for (const job of Object.entries(CASES))
    expect.soft(await page.evaluate((call) => harness.failuresOf(...call), job), job[0]).toEqual([]);
});

test('a replayed function follows its inputs, and outlives other work and a tuning @webgpu', async ({
  harness: page,
}) => {
  const { results, programs, tensorsLeft } = await page.evaluate(() => harness.replays());
  expect(results).toEqual([1, 2, 3, 4].map((level) => Array(4).fill(8 * level + 0.5)));
  // tfjs itself runs it the first time, and again after the tuning.
  expect(programs.map((count) => count > 0)).toEqual([true, false, false, true]);
  expect(tensorsLeft).toBe(0);
});

test('tuning picks the way that is fastest, and the next visit remembers it @webgpu', async ({ harness: page }) => {
  expect(await page.evaluate(() => harness.waysTaken(false))).toEqual(['stock', 'light']);
  await page.reload();
  await page.evaluate(() => harness.startBackend('webgpu'));
  expect(await page.evaluate(() => harness.waysTaken(true))).toEqual(['light', 'light']);
});
