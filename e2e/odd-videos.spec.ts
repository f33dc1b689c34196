import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect } from '@playwright/test';
import fc from 'fast-check';
import which from 'which';
import { DATA_FOLDER } from '../src/cli/places';
import { test, trocar } from './support';

const SCRIPT = resolve(DATA_FOLDER, '../odd-videos.sh');
const FOLDER = '.cache/odd-videos';
const upTo = (count, from = 0) => Array.from({ length: count - from }, (_, index) => from + index);

// What each frame shows, where that is not simply its own number up to 99.
const NUMBERS = {
  'ntsc.mp4': upTo(120),
  'vfr.mp4': upTo(100).filter((number) => number < 50 || number % 5 === 0),
  'trim.mp4': upTo(100, 13),
  'interlaced.mp4': upTo(100).map((frame) => 2 * frame),
  'part0.split.mp4': upTo(50),
  'part1.split.mp4': upTo(100, 50),
};
// Which way the ten bars run as ffmpeg shows them, lowest bit first.
const WAYS = { 'rot90.mp4': 'up', 'rot180.mp4': 'left' };

const clips = () =>
  readdirSync(FOLDER)
    .filter((name) => name !== 'unfinished.mp4')
    .map((name) => ({
      path: join(FOLDER, name),
      numbers: NUMBERS[name] ?? upTo(100),
      layout: { count: 10, way: WAYS[name] },
      size: WAYS[name] === 'up' ? { width: 180, height: 320 } : { width: 320, height: 180 },
    }));

test.skip(
  !existsSync(SCRIPT) || !which.sync('ffmpeg', { nothrow: true }),
  'needs ffmpeg, and odd-videos.sh beside TROCAR_DATA',
);

test.beforeAll(() => {
  execFileSync('bash', [SCRIPT, FOLDER], { stdio: 'pipe' });
  expect(clips()).toHaveLength(24);
});

test('every frame of the odd videos is exact, in order and by random seek', async ({ harness: page }) => {
  for (const { path, numbers, layout, size } of clips()) {
    // In the long tests, each frame is sought.
    const count = process.env.TROCAR_LONG_TESTS ? numbers.length : 6;
    const [sought] = fc.sample(fc.shuffledSubarray([...numbers.keys()], { minLength: count, maxLength: count }), {
      seed: 3,
      numRuns: 1,
    });
    const frames = [...numbers.keys(), ...sought];
    await page.setInputFiles('input', path);
    const read = await page.evaluate((asked) => harness.bars(harness.files(), ...asked), [frames, layout]);
    expect
      .soft(read, path)
      .toMatchObject({ ...size, count: numbers.length, numbers: frames.map((frame) => numbers[frame]) });
  }
  await page.setInputFiles('input', join(FOLDER, 'unfinished.mp4'));
  expect(await page.evaluate(() => harness.readThrough(harness.files()))).toContain('is cut off');
  expect((await trocar('info', join(FOLDER, 'unfinished.mp4'))).stderr).toContain('is cut off');
});

for (const batch of upTo(5)) {
  test(`trocar info and trocar frames give every frame of the odd videos, ${batch + 1} of 5`, async ({
    harness: page,
  }, testInfo) => {
    test.skip(!process.env.TROCAR_LONG_TESTS, 'starts 15 browsers: set TROCAR_LONG_TESTS=1');
    const parts = ['part0', 'part1'].map((part) => join(FOLDER, `${part}.split.mp4`));
    const joined = { ...clips()[0], path: parts[0], more: ['--join', parts[1]] };
    for (const [run, { path, more = [], numbers, layout, size }] of [...clips(), joined]
      .slice(5 * batch, 5 * batch + 5)
      .entries()) {
      expect
        .soft((await trocar('info', path, ...more)).lines, path)
        .toMatchObject([{ frames: numbers.length, ...size }]);
      for (const frames of [[...numbers.keys()], [13, 37, numbers.length - 2]]) {
        const out = testInfo.outputPath(`${run}-${frames.length}`);
        await trocar('frames', path, ...more, '--at', frames.join(), '--out', out);
        await page.setInputFiles(
          'input',
          readdirSync(out).map((name) => join(out, name)),
        );
        const read = await page.evaluate((bars) => harness.bars(harness.files(), undefined, bars), layout);
        expect.soft(read, path).toMatchObject({ ...size, numbers: frames.map((frame) => numbers[frame]) });
      }
    }
  });
}
