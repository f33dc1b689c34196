/**
 * `npx tsx bench/live.ts VIDEO [--size 1920x1080] [--seconds 60]`, after a build: records Chromium's fake device as it
 * loops the start of VIDEO, crashes the page, and recovers. It needs ffmpeg, and Linux for the memory.
 */
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { type Browser, chromium } from 'playwright-core';
import { at } from '../src/case/arrays';
import { findBrowser } from '../src/cli/browser';
import { APP_FOLDER } from '../src/cli/places';
import { serve } from '../src/cli/server';
import { readLabelFile } from '../src/formats/read';
import { ffmpeg } from './ffmpeg';
import { megabytesOf } from './profile';
import { points, printTable } from './report';

const RATE = 25;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { size: { type: 'string', default: '854x480' }, seconds: { type: 'string', default: '60' } },
});
const scratch = mkdtempSync(join(tmpdir(), 'trocar-live-'));
const loop = join(scratch, 'loop.y4m');
const making = ['-t', '4', '-r', `${RATE}`, '-s', values.size, '-pix_fmt', 'yuv420p', loop];
ffmpeg('-i', at(positionals, 0), ...making);

const { url, server } = await serve(APP_FOLDER);
const context = await chromium.launchPersistentContext(join(scratch, 'profile'), {
  executablePath: findBrowser(),
  args: [
    '--use-fake-device-for-media-stream',
    '--use-fake-ui-for-media-stream',
    `--use-file-for-fake-video-capture=${loop}`,
  ],
});
try {
  const page = await context.newPage();
  await page.goto(url);
  await page.getByRole('button', { name: /^Live source/ }).click();
  await page.locator('.tool-bar .score', { hasText: '%' }).first().waitFor();
  const clicked = performance.now();
  await page.getByRole('button', { name: 'Start recording' }).click();
  await page.waitForFunction(() => document.querySelector('.lamp'));
  const began = performance.now();
  const memory: number[] = [];
  while (memory.length < 4) {
    await page.waitForTimeout(250 * Number(values.seconds));
    memory.push(await megabytesOf(context.browser() as Browser));
  }
  const written = await page.locator('[role=timer] .quiet').innerText();
  const devtools = await context.newCDPSession(page);
  const lasted = (performance.now() - began) / 1000;
  devtools.send('Page.crash').catch(() => {});
  await page.waitForEvent('crash');

  const next = await context.newPage();
  await next.goto(url);
  const [download] = await Promise.all([
    next.waitForEvent('download'),
    next.getByRole('button', { name: 'Export the case file' }).click(),
  ]);
  const { whole } = await readLabelFile(new Blob([readFileSync(await download.path())]), 'the case');
  if (!whole) throw new Error('No case was recovered.');
  const { table, analyses } = whole;
  const analysed = analyses[0]?.analysed ?? new Uint8Array(1);
  printTable(`Recording ${values.size} at ${RATE} fps for ${values.seconds} s`, [
    {
      'Click to first frame': `${((began - clicked) / 1000).toFixed(1)} s`,
      'Frames kept, %': points(table.times.length / (RATE * table.duration)),
      'Grid analysed live, %': points(analysed.reduce((sum, done) => sum + done) / analysed.length),
      'Lost in the crash': `${(lasted - table.duration).toFixed(1)} s`,
      Written: written,
      'Memory by quarters, MB': memory.join(', '),
    },
  ]);
} finally {
  await context.close();
  server.close();
  rmSync(scratch, { recursive: true });
}
