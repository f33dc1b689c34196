/** Steps back and seeks in the app, beside a video element on the same file, and the page's load. */
import { basename } from 'node:path';
import type { Page } from 'playwright-core';
import seedrandom from 'seedrandom';
import { launchBrowser } from '../src/cli/browser';
import { openInApp } from './playback';
import { inProfile } from './profile';
import { printTable, spread } from './report';

const SEEKS = 25;
const STEPS = 100;
// A held key's rate.
const STEP_MS = 33;
const LOADS = 5;

/** From the next input of that kind until another frame has been drawn. */
export const timeToFrame = (
  page: Page,
  input: 'keydown' | 'pointerdown' | 'pointermove',
): Promise<() => Promise<number>> =>
  page
    .locator('.picture')
    .evaluateHandle((picture: HTMLElement, kind) => {
      const before = picture.dataset.frame;
      const taken = new Promise<number>((resolve) => {
        addEventListener(
          kind,
          ({ timeStamp }) =>
            new MutationObserver(
              () => picture.dataset.frame !== before && resolve(performance.now() - timeStamp),
            ).observe(picture, { attributes: true }),
          { capture: true, once: true },
        );
      });
      return { taken };
    }, input)
    .then((handle) => () => handle.evaluate(({ taken }) => taken));

/** Until `seeked`, which comes before its picture is shown, as our time ends before ours is. */
const seekElement = (page: Page, frame: number): Promise<number> =>
  page.evaluate(
    async (time) => {
      const video = document.querySelector('video') as HTMLVideoElement;
      const began = performance.now();
      video.currentTime = time;
      await new Promise((resolve, reject) => {
        video.onseeked = resolve;
        video.onerror = () => reject(new Error(`The video element cannot seek in this file. ${video.error?.message}`));
      });
      return performance.now() - began;
    },
    (frame + 0.5) / 25,
  );

/** The video must be at 25 frames a second. */
export async function seeking(appUrl: string, video: string): Promise<void> {
  const browser = await launchBrowser();
  const [app, plain] = [await browser.newPage(), await browser.newPage()];
  await openInApp(app, appUrl, [video]);
  await app.getByText('Whole case analysed').waitFor({ timeout: 600_000 });
  await plain.setContent(
    '<input type="file" oninput="this.nextSibling.src = window.URL.createObjectURL(this.files[0])"><video></video>',
  );
  await plain.setInputFiles('input', video);
  await plain.waitForFunction(() => document.querySelector('video')?.readyState === 4);
  await app.waitForTimeout(5000);

  const shown = async (): Promise<number> => Number(await app.locator('.picture').getAttribute('data-frame'));
  const track = (await app.locator('.track canvas').boundingBox()) as Record<'x' | 'y' | 'width', number>;
  const click = async (share: number): Promise<number> => {
    const taken = await timeToFrame(app, 'pointerdown');
    await app.mouse.click(track.x + share * track.width, track.y + 6);
    return taken();
  };
  const times = { seek: [[], []] as [number[], number[]], back: [[], []] as [number[], number[]] };
  const random = seedrandom('seeks');
  for (let seek = 0; seek < SEEKS; seek++) {
    times.seek[0].push(await click(0.02 + 0.96 * random()));
    await app.waitForTimeout(800);
    times.seek[1].push(await seekElement(plain, await shown()));
    await app.waitForTimeout(200);
  }
  await click(0.99);
  await app.waitForTimeout(1000);
  const from = await shown();
  for (let step = 1; step <= STEPS; step++) {
    const taken = await timeToFrame(app, 'keydown');
    await app.keyboard.press('ArrowLeft');
    times.back[0].push(await taken());
    await app.waitForTimeout(STEP_MS);
  }
  if ((await shown()) !== from - STEPS) throw new Error('A step back was lost.');
  await app.waitForTimeout(1000);
  for (let step = 1; step <= STEPS; step++) times.back[1].push(await seekElement(plain, from - step));
  await browser.close();
  const row = (work: string, [ours, element]: [number[], number[]]): Record<string, string> => ({
    Work: work,
    Trocar: spread(ours, 1),
    'Within 16.7 ms': `${ours.filter((time) => time <= 1000 / 60).length} of ${ours.length}`,
    'Video element': spread(element, 1),
  });
  printTable(`Moving about ${basename(video)}, ms`, [row('Step back, key held', times.back), row('Seek', times.seek)]);
}

/** Choosing the file is part of the time. */
export async function loading(appUrl: string, video: string): Promise<void> {
  const seconds: number[] = [];
  await inProfile(async (_, first) => {
    for (let load = 0; load <= LOADS; load++) {
      const page = await first.context().newPage();
      await page.waitForTimeout(1500);
      await openInApp(page, appUrl, [video]);
      await page.waitForFunction(() => document.querySelector<HTMLElement>('.picture')?.dataset.mapFrame);
      seconds.push((await page.evaluate(() => performance.now())) / 1000);
      await page.close();
    }
  });
  printTable('Page load to first overlay, s', [{ Cold: seconds.shift()?.toFixed(2) ?? '', Warm: spread(seconds, 2) }]);
}
