import { expect } from '@playwright/test';
import fc from 'fast-check';
import { fixture, largestGap, test } from './support';

const upTo = (count, from = 0) => Array.from({ length: count - from }, (_, index) => from + index);
const ALL = upTo(75);

// What each frame of each clip shows.
const CLIPS = {
  'plain.mp4': ALL,
  'fragmented.mp4': ALL,
  'plain.mkv': ALL,
  'plain.webm': ALL,
  'late-start.m2ts': ALL,
  'edit-list.mp4': upTo(75, 7),
  'variable-rate.mp4': ALL.filter((number) => number < 30 || number % 3 === 0),
  'open-gop.mp4': ALL,
  'no-reorder-data.mp4': ALL,
  'longer-sound.mp4': ALL,
  'wide-pixels.mp4': ALL,
  'ten-bit.mp4': ALL,
  'turned-90.mp4': ALL,
  'turned-180.mp4': ALL,
  'turned-270.mp4': ALL,
  'plain.webm edit-list.mp4 turned-90.mp4': [...ALL, ...upTo(75, 7), ...ALL],
};

for (const [names, numbers] of Object.entries(CLIPS)) {
  const touchesPixels = /turned-\d+.mp4$|wide|ten-bit|^plain.mp4/.test(names);
  test(`every frame of ${names} is exact, in any order ${touchesPixels ? '@both' : ''}`, async ({ harness: page }) => {
    const jumps = fc.sample(fc.nat(numbers.length - 1), { seed: 2, numRuns: 30 });
    const frames = [...numbers.keys(), ...upTo(24, 16).reverse(), ...jumps];
    await page.setInputFiles('input', names.split(' ').map(fixture));
    const { colour, ...read } = await page.evaluate((wanted) => harness.spelled(harness.files(), wanted), frames);
    const expected = frames.map((frame) => numbers[frame]);
    expect(read).toEqual({ width: 128, height: 64, count: numbers.length, drawn: expected, sampled: expected });
    expect(largestGap(colour, [200, 40, 40])).toBeLessThan(6);
  });
}

for (const name of ['plain.mp4', 'late-start.m2ts', 'open-gop.mp4']) {
  test(`packets of ${name} that no expected frame needs go undecoded, and other frames stay exact`, async ({
    harness: page,
  }) => {
    await page.setInputFiles('input', fixture(name));
    const read = (frames) =>
      page.evaluate(async (wanted) => {
        let packets = 0;
        const { decode } = VideoDecoder.prototype;
        VideoDecoder.prototype.decode = function (chunk) {
          packets++;
          decode.call(this, chunk);
        };
        return { drawn: (await harness.spelled(harness.files(), wanted, 5)).drawn, packets };
      }, frames);
    const fifths = ALL.filter((frame) => frame % 5 === 0);
    const { drawn, packets } = await read(fifths);
    expect(drawn).toEqual(fifths);
    expect(packets).toBeLessThan(65);
    expect((await read(ALL)).drawn).toEqual(ALL);
  });
}
