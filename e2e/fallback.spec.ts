import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { APP_FOLDER } from '../src/cli/places';
import { serve } from '../src/cli/server';
import { fixture, pick, settledOn, test } from './support';

const noticesIn = (folder) => readFileSync(join(folder, 'third-party.txt'), 'utf8');

test('the fallback decoder is fetched only for a file that needs it, and plays it to the end', async ({
  page,
  context,
}) => {
  const asked = [];
  context.on('request', (request) => request.url().includes('ffmpeg') && asked.push(request.url()));
  await page.goto(process.env.APP_URL);
  await pick(page, fixture('wrapped.dcm'));
  await settledOn(page, 0);
  expect(asked).toEqual([]);
  expect(await page.content()).not.toContain('PLANTED');

  await pick(page, fixture('hevc-edit-list.mp4'));
  await expect(page.getByRole('heading', { name: 'Case 2' })).toBeVisible();
  await settledOn(page, 0);
  await page.keyboard.press('Space');
  await settledOn(page, 67);
  expect(asked).toContainEqual(expect.stringMatching(/ffmpeg-core.*\.wasm$/));
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
  expect(noticesIn(APP_FOLDER)).toMatch(/@ffmpeg\/core [\d.]+ \(GPL-2.0-or-later\).*GNU GENERAL PUBLIC LICENSE/s);
});

test('a build can leave it out, and then says so', async ({ page, strays }, testInfo) => {
  const folder = testInfo.outputPath('app');
  const env = { ...process.env, TROCAR_FALLBACK: 'none' };
  execFileSync(process.execPath, ['node_modules/vite/bin/vite.js', 'build', '--outDir', folder], {
    env,
    stdio: 'pipe',
  });
  expect(readdirSync(join(folder, 'assets')).filter((name) => name.includes('ffmpeg-core'))).toEqual([]);
  expect(noticesIn(folder)).not.toContain('@ffmpeg/core');

  const { url, server } = await serve(folder);
  try {
    await page.goto(url);
    await pick(page, fixture('part2.avi'));
    await expect(page.getByRole('alert')).toContainText('which this build of Trocar leaves out');
    await pick(page, fixture('plain.mp4'));
    await settledOn(page, 0);
    await page.close();
  } finally {
    server.close();
  }
  expect(strays.splice(0).filter((stray) => !stray.includes(url))).toEqual([]);
});
