import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import fc from 'fast-check';
import { fixture, largestGap, test } from './support';

const upTo = (count, from = 0) => Array.from({ length: count - from }, (_, index) => from + index);
const ALL = upTo(75);
// An interlaced frame shows its top field.
const TOP_FIELDS = ALL.map((frame) => 2 * frame);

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
  'open-pyramid.mp4': ALL,
  'no-key-table.mp4': ALL,
  'intra-refresh.mkv': ALL,
  'intra-refresh.avi': ALL,
  'open-gop.avi': ALL,
  'open-gop-unordered.mp4': ALL,
  'longer-sound.mp4': ALL,
  'wide-pixels.mp4': ALL,
  'ten-bit.mp4': ALL,
  'turned-90.mp4': ALL,
  'turned-180.mp4': ALL,
  'turned-270.mp4': ALL,
  'full-range.mp4': ALL,
  'interlaced.mov': TOP_FIELDS,
  'wrapped.dcm': ALL,
  'hevc.mkv': ALL,
  'hevc.avi': ALL,
  'hevc-edit-list.mp4': upTo(75, 7),
  'hevc-ten-bit-full-turned.mp4': ALL,
  'old-codec.mp4': ALL,
  'mpeg2.mpg': ALL,
  'mpeg2-interlaced.m2ts': TOP_FIELDS,
  'part2.avi': ALL,
  'packed.avi': ALL,
  'old.wmv': ALL,
  'plain.webm edit-list.mp4 turned-90.mp4': [...ALL, ...upTo(75, 7), ...ALL],
};

async function expectExact(page, names) {
  const numbers = CLIPS[names];
  const jumps = fc.sample(fc.nat(numbers.length - 1), { seed: 2, numRuns: /hevc|old|mpeg2|avi/.test(names) ? 6 : 30 });
  const frames = [...numbers.keys(), ...upTo(22, 18).reverse(), ...jumps];
  await page.setInputFiles('input', names.split(' ').map(fixture));
  const { colour, ...read } = await page.evaluate((wanted) => harness.spelled(harness.files(), wanted), frames);
  const expected = frames.map((frame) => numbers[frame]);
  expect.soft(read).toEqual({ width: 128, height: 64, count: numbers.length, drawn: expected, sampled: expected });
  expect.soft(largestGap(colour, [200, 40, 40])).toBeLessThan(6);
}

const touchesPixels = (names) => /turned-\d+.mp4$|wide|ten-bit|^plain.mp4|full|interlaced.mov/.test(names);

test('every frame is exact, in any order, whatever its container and codec', async ({ harness: page }) => {
  for (const names of Object.keys(CLIPS))
    if (!touchesPixels(names)) await test.step(names, () => expectExact(page, names));
});

test('every frame is exact, in any order, whatever its pixels, up to 4K @both', async ({ harness: page }) => {
  for (const names of Object.keys(CLIPS))
    if (touchesPixels(names)) await test.step(names, () => expectExact(page, names));
  await page.setInputFiles('input', fixture('4k.mp4'));
  const read = await page.evaluate(() => harness.spelled(harness.files(), [3, 1]));
  expect(read).toMatchObject({ width: 3840, height: 2160, count: 5, drawn: [3, 1], sampled: [3, 1] });
});

test('packets that no expected frame needs go undecoded, and other frames stay exact', async ({ harness: page }) => {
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
  for (const name of ['plain.mp4', 'late-start.m2ts', 'open-gop.mp4']) {
    await page.setInputFiles('input', fixture(name));
    const { drawn, packets } = await read(fifths);
    expect(drawn, name).toEqual(fifths);
    expect(packets, name).toBeLessThan(65);
    expect((await read(ALL)).drawn, name).toEqual(ALL);
  }
});

test('no line of the other field is left in an interlaced frame', async ({ harness: page }) => {
  // The last has a packet for each field.
  for (const [name, count] of [
    ['interlaced.mov', 75],
    ['mpeg2-interlaced.m2ts', 75],
    ['fields.m2ts', 10],
  ]) {
    await page.setInputFiles('input', fixture(name));
    const read = await page.evaluate(() => harness.bars(harness.files(), [0, 1, 2, 9, 4, 5, 7]));
    expect(read).toMatchObject({ count, numbers: [0, 2, 4, 18, 8, 10, 14] });
  }
});

test('the fallback decoder counts a pair of fields as one frame too', async ({ harness: page }) => {
  const once = readFileSync(fixture('fields.m2ts'));
  await page.setInputFiles('input', { name: 'twice.m2ts', mimeType: '', buffer: Buffer.concat([once, once]) });
  const read = await page.evaluate(() => harness.bars(harness.files(), [3, 9, 10, 17, 6]));
  expect(read).toMatchObject({ count: 20, numbers: [6, 18, 0, 14, 12] });
});

test('a stream whose clock starts again is one recording', async ({ harness: page }) => {
  for (const name of ['late-start.m2ts', 'mpeg2.mpg']) {
    const once = readFileSync(fixture(name));
    await page.setInputFiles('input', { name, mimeType: '', buffer: Buffer.concat([once, once]) });
    const read = await page.evaluate(() => harness.bars(harness.files(), [73, 74, 75, 76, 149, 30]));
    expect(read).toMatchObject({ count: 150, numbers: [73, 74, 0, 1, 74, 30] });
  }
});

test("a picture that is wider than a GPU's textures is sampled all the same @webgpu", async ({ harness: page }) => {
  expect(await page.evaluate(() => harness.halves(9000, 16))).toEqual([0, 1]);
});
