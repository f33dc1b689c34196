import { writeFile } from 'node:fs/promises';
import type { Page } from 'playwright-core';
import { at } from '../src/case/arrays';
import { GRID_SPACING } from '../src/case/grid';
import { CHOLECYSTECTOMY_TOOLS as TOOLS } from '../src/case/presets';
import { launchBrowser } from '../src/cli/browser';
import { loopedVideo } from './long-case';
import { openInApp, play, sharesOf } from './playback';
import { printTable, spread } from './report';

const CACHED_FRAMES = 2000;
const RUNS = 3;

const press = (page: Page, name: string | RegExp): Promise<void> => page.getByRole('button', { name }).first().click();

/** Seconds from the click to the comparison on screen. */
async function timeTraining(page: Page): Promise<number> {
  await press(page, 'Start training');
  const started = performance.now();
  await page.getByRole('region', { name: 'Results' }).waitFor();
  const seconds = (performance.now() - started) / 1000;
  await press(page, 'Do not switch');
  return seconds;
}

/** Quick training on an analysed case, full training's steps, and playback while each runs. Its labels are made up. */
export async function training(appUrl: string, clip: string): Promise<void> {
  const seconds = CACHED_FRAMES * GRID_SPACING;
  const [video, labels] = ['.cache/training.mp4', '.cache/training-tool.txt'];
  await writeFile(video, (await loopedVideo(clip, seconds)).stream());
  const rows = Array.from({ length: seconds }, (_, second) => [
    25 * second,
    ...TOOLS.map((_, tool) => Number(tool === 0 ? second % 50 < 30 : Math.floor(second / 20) % 7 === tool)),
  ]);
  await writeFile(labels, [['Frame', ...TOOLS], ...rows].join('\n'));

  const browser = await launchBrowser();
  const page = await browser.newPage();
  page.setDefaultTimeout(600_000);
  await openInApp(page, appUrl, [video, labels]);
  await page.getByRole('dialog').getByRole('button', { name: 'Import' }).click();
  await page.getByText('Whole case analysed').waitFor();
  await press(page, /^Train/);
  const quick: number[] = [];
  for (let run = 0; run < RUNS; run++) quick.push(await timeTraining(page));
  printTable(`Quick training on ${CACHED_FRAMES} cached frames`, [
    { 'Seconds, click to comparison': spread(quick, 1) },
  ]);

  await page.getByText('Settings').click();
  await page.getByLabel('Steps').fill('100000');
  const during = [];
  for (const method of ['Quick', 'Full']) {
    await page.getByRole('radio', { name: new RegExp(`^${method}`) }).check();
    await press(page, 'Start training');
    await page.getByRole('region', { name: 'Training', exact: true }).waitFor();
    const reached = (step: number): Promise<number> =>
      page
        .waitForFunction(
          (least) =>
            Number(/at step (\d+)/.exec(document.querySelector('figcaption')?.textContent ?? '')?.[1]) >= least,
          step,
        )
        .then(() => performance.now());
    const [first, last] = method === 'Quick' ? [20, 120] : [1, 3];
    const times = [await reached(first), await reached(last)];
    await press(page, 'Review');
    await page.keyboard.press('Home');
    await page.waitForSelector('.picture[data-map-frame="0"]');
    during.push({
      Training: method,
      'Seconds a step': ((at(times, 1) - at(times, 0)) / 1000 / (last - first)).toFixed(2),
      ...sharesOf(await play(page)),
    });
    await press(page, /^Train/);
    await press(page, 'Cancel');
  }
  await browser.close();
  printTable('Steps, and then playback while training goes on', during);
}
