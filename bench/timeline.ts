import type { Page } from 'playwright-core';
import { launchBrowser } from '../src/cli/browser';
import { writeLongCase } from './long-case';
import { printTable, spread } from './report';

const ROUNDS = 30;
const OPENINGS = 5;

type Gesture = { key: string } | { deltaX?: number; deltaY?: number };

/** The page's own work from an input to the end of the frame that shows it, without the wait for the display. */
function timeToPaint(page: Page, gesture: Gesture): Promise<number> {
  return page.evaluate(async (input) => {
    const canvas = document.querySelector('.track canvas') as Element;
    await new Promise((resolve) => setTimeout(resolve, 100));
    const frameBegan = new Promise<number>((resolve) => requestAnimationFrame(() => resolve(performance.now())));
    const began = performance.now();
    canvas.dispatchEvent(
      'key' in input
        ? new KeyboardEvent('keydown', { ...input, bubbles: true })
        : new WheelEvent('wheel', { ...input, clientX: 600 }),
    );
    await Promise.resolve();
    const handling = performance.now() - began;
    const frame = await frameBegan;
    await scheduler.postTask(() => {}, { priority: 'user-blocking' });
    return handling + performance.now() - frame;
  }, gesture);
}

async function choose(page: Page, path: string): Promise<number> {
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: 'Open a recording' }).click(),
  ]);
  const began = performance.now();
  await chooser.setFiles(path);
  return began;
}

export async function timeline(appUrl: string, hours: number, intervals: number): Promise<void> {
  const { video, labels } = await writeLongCase(hours, intervals);
  const browser = await launchBrowser();
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(appUrl);
  await choose(page, labels);
  await page.getByText('Long case', { exact: true }).waitFor();

  const openings: number[] = [];
  for (let round = 0; round < OPENINGS; round++) {
    await page.goto(appUrl);
    // As long as it takes a person to find the file.
    await page.waitForTimeout(2500);
    const began = await choose(page, video);
    await page.waitForFunction(
      () => document.querySelector<HTMLElement>('.picture')?.dataset.mapFrame && document.querySelector('.analysis'),
    );
    openings.push(performance.now() - began);
  }

  for (const key of ['a', 'ArrowDown']) await page.keyboard.press(key);
  await page.waitForTimeout(1500);
  const rows = [{ Work: 'Open, to lanes and first map', Milliseconds: spread(openings) }];
  const measure = async (work: string, gestures: Gesture[]): Promise<void> => {
    const times: number[] = [];
    for (let round = 0; round < ROUNDS; round++)
      times.push(await timeToPaint(page, gestures[round % gestures.length] as Gesture));
    rows.push({ Work: work, Milliseconds: spread(times, 1) });
  };
  await measure('Edit, whole case in view', [{ key: 'r' }, { key: 'e' }]);
  await measure('Zoom', [{ deltaY: -60 }, { deltaY: -60 }, { deltaY: 100 }]);
  await measure('Pan', [{ deltaX: 80 }, { deltaX: -80 }]);
  await measure('Next doubt', [{ key: 'n' }]);
  await browser.close();
  printTable(`A ${hours}-hour case with ${intervals.toLocaleString('en')} intervals`, rows);
}
