import { basename } from 'node:path';
import type { Page } from 'playwright-core';
import { at } from '../src/case/arrays';
import { launchBrowser } from '../src/cli/browser';
import { printTable } from './report';

const RUNS = 3;
const MOST_SECONDS = 30;

interface Shown {
  frame: number;
  mapFrame: string;
}

/** Presses Space, and notes each frame that the player draws. */
export async function play(page: Page): Promise<Shown[]> {
  const shown = await page.locator('.picture').evaluateHandle((picture: HTMLElement) => {
    const seen: Shown[] = [];
    new MutationObserver(() => {
      const frame = Number(picture.dataset.frame);
      if (frame !== seen.at(-1)?.frame) seen.push({ frame, mapFrame: picture.dataset.mapFrame ?? '' });
    }).observe(picture, { attributes: true });
    return seen;
  });
  await page.keyboard.press('Space');
  await page.waitForTimeout(1000 * MOST_SECONDS);
  return shown.jsonValue();
}

export function sharesOf(shown: Shown[]): Record<string, string | number> {
  const frames = at(shown, shown.length - 1).frame + 1;
  const share = (count: number): string => `${((100 * count) / frames).toFixed(1)}%`;
  return {
    Frames: frames,
    Dropped: share(frames - shown.length),
    'With a map': share(shown.filter(({ mapFrame }) => mapFrame !== '').length),
    'With its own map': share(shown.filter(({ frame, mapFrame }) => mapFrame === String(frame)).length),
  };
}

export async function openInApp(page: Page, appUrl: string, files: string[]): Promise<void> {
  await page.goto(appUrl);
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.getByText('Drop a recording').click()]);
  await chooser.setFiles(files);
}

/** Plays as a user would: Space as soon as the first map shows, with the whole-case analysis still running. */
export async function playback(appUrl: string, video: string): Promise<void> {
  const rows = [];
  for (let run = 1; run <= RUNS; run++) {
    const browser = await launchBrowser();
    const page = await browser.newPage();
    const started = performance.now();
    await openInApp(page, appUrl, [video]);
    await page.waitForSelector('.picture[data-map-frame="0"]');
    const firstMap = performance.now() - started;
    const shown = await play(page);
    rows.push({
      Run: run,
      'Runs on': (await page.locator('.compute').innerText()).replace(/ ·.*/, ''),
      'Load to first map, cold': `${(firstMap / 1000).toFixed(1)} s`,
      ...sharesOf(shown),
    });
    await browser.close();
  }
  printTable(`Playing ${basename(video)} for ${MOST_SECONDS} s`, rows);
}
