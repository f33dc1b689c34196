/** Making, exporting and opening a lesson of one clip, and of ten. */
import { stat, writeFile } from 'node:fs/promises';
import type { Row } from '../src/benchmark/table';
import { loopedVideo } from './long-case';
import { openInApp } from './playback';
import { inProfile } from './profile';
import { printTable } from './report';

const [VIDEO, LESSON] = ['.cache/lessons.mp4', '.cache/bench.trocar-lesson'];

async function secondsOf(work: () => Promise<unknown>): Promise<string> {
  const started = performance.now();
  await work();
  return ((performance.now() - started) / 1000).toFixed(1);
}

async function lessonOf(appUrl: string, clips: number): Promise<Row> {
  const made = await inProfile(async (_, page) => {
    const click = (name: string): Promise<void> => page.getByRole('button', { name, exact: true }).click();
    const exported = async (format: string, ending: string): Promise<string> => {
      await click('Export…');
      await page.getByRole('radio', { name: format }).check();
      await page.getByLabel('I have looked').check();
      const download = page.waitForEvent('download', (each) => each.suggestedFilename().endsWith(ending));
      return secondsOf(() => click('Export').then(async () => (await download).saveAs(`.cache/bench${ending}`)));
    };
    page.setDefaultTimeout(200_000);
    await openInApp(page, appUrl, [VIDEO]);
    await page.getByText('Whole case analysed').waitFor();
    const adding = await secondsOf(async () => {
      for (let clip = 1; clip <= clips; clip++) {
        await page.keyboard.press('Shift+A');
        await page.keyboard.press('PageDown');
        await page.getByText(`That is clip ${clip} `).waitFor();
      }
    });
    await click('Teach');
    return {
      Adding: adding,
      'Lesson file': await exported('Lesson file', '.trocar-lesson'),
      MP4: await exported('MP4 with', '.mp4'),
    };
  });
  const opening = await inProfile((_, page) =>
    secondsOf(() => openInApp(page, appUrl, [LESSON]).then(() => page.locator('#show').waitFor())),
  );
  return { Clips: clips, ...made, 'Opening it elsewhere': opening, MB: ((await stat(LESSON)).size / 1e6).toFixed(1) };
}

export async function lessons(appUrl: string, clip: string): Promise<void> {
  await writeFile(VIDEO, (await loopedVideo(clip, 300)).stream());
  printTable('Lessons of 20 s clips: seconds, once each', [await lessonOf(appUrl, 1), await lessonOf(appUrl, 10)]);
}
