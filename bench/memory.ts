import { writeFile } from 'node:fs/promises';
import { median } from '../src/case/numbers';
import { loopedVideo } from './long-case';
import { openInApp } from './playback';
import { inProfile, megabytesOf } from './profile';
import { printTable } from './report';

const PARTS = 6;

/** While the app analyses a whole long case, with a seek now and then. */
export async function memory(appUrl: string, clip: string, hours: number): Promise<void> {
  const video = '.cache/memory.mp4';
  await writeFile(video, (await loopedVideo(clip, 3600 * hours)).stream());
  await inProfile(async (browser, page) => {
    const empty = await megabytesOf(browser);
    const started = performance.now();
    await openInApp(page, appUrl, [video]);
    await page.waitForSelector('.picture[data-map-frame="0"]');
    const samples: number[] = [];
    while (!(await page.getByText('Whole case analysed').isVisible())) {
      await page.keyboard.press('PageDown');
      await page.waitForTimeout(3000);
      samples.push(await megabytesOf(browser));
    }
    const minutes = ((performance.now() - started) / 60_000).toFixed(1);
    const medians = Array.from({ length: PARTS }, (_, part) => {
      const [from, to] = [part, part + 1].map((edge) => Math.round((edge * samples.length) / PARTS));
      return [`${part + 1}/${PARTS}`, median(samples.slice(from, to)).toFixed(0)];
    });
    printTable(`Memory of the whole browser, MB, through the ${minutes} minutes that analysing ${hours} hours takes`, [
      { 'Empty tab': empty.toFixed(0), ...Object.fromEntries(medians), Most: Math.max(...samples).toFixed(0) },
    ]);
  });
}
