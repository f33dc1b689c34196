/** Serves the production app as `trocar` does, and the test harness beside it. */
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { build } from 'vite';
import { launchBrowser } from '../src/cli/browser';
import { APP_FOLDER, DATA_FOLDER } from '../src/cli/places';
import { serve } from '../src/cli/server';
import { DRAWN_CLIP, REAL_CLIP } from './support';

export default async function setUp() {
  if (!existsSync(REAL_CLIP)) console.warn('Skipping the tests of real video: set TROCAR_DATA.');
  await build({ mode: 'harness', logLevel: 'error' });
  const [app, harness] = await Promise.all([serve(APP_FOLDER, { data: DATA_FOLDER }), serve('.cache/harness')]);
  process.env.APP_URL = app.url;
  process.env.HARNESS_URL = `${harness.url}e2e/harness/`;

  const browser = await launchBrowser();
  const page = await browser.newPage();
  await page.goto(process.env.HARNESS_URL);
  await writeFile(DRAWN_CLIP, await page.evaluate(() => harness.practiceVideo(1, 150, 250, 230)));
  await browser.close();
  return () => {
    app.server.close();
    harness.server.close();
  };
}
