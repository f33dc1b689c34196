/** `npm run bench`: prints Markdown tables. Run it on a machine that is doing nothing else. */
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { build } from 'vite';
import { launchBrowser, webGpuFlags } from '../src/cli/browser';
import { APP_FOLDER, DATA_FOLDER } from '../src/cli/places';
import { serve } from '../src/cli/server';
import { analyzeSpeed } from './analyze';
import { forwardPass } from './forward';
import { playback } from './playback';

await build({ mode: 'harness', logLevel: 'error' });
const [app, harness] = await Promise.all([serve(APP_FOLDER), serve('.cache/harness')]);
const benchUrl = `${harness.url}bench/page/`;

/** A real clip where there is one, and otherwise a drawn one of the same size, rate and length. */
async function clip(): Promise<string> {
  const real = join(DATA_FOLDER, 'clips/VID26_0692.mp4');
  if (existsSync(real)) return real;
  const browser = await launchBrowser();
  const page = await browser.newPage();
  await page.goto(benchUrl);
  await writeFile('.cache/drawn-32s.mp4', await page.evaluate(() => window.bench.practiceVideo(2, 0, 800)));
  await browser.close();
  return '.cache/drawn-32s.mp4';
}

const video = process.argv[2] ?? (await clip());
console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}`);
await playback(app.url, video);
analyzeSpeed(video);
await forwardPass(benchUrl, await webGpuFlags());
app.server.close();
harness.server.close();
