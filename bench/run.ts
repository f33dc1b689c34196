/** `npm run bench -- [PART…] [--video FILE] [--hours N]`: prints Markdown tables. Run it on a machine that is doing nothing else. */
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'vite';
import { launchBrowser, webGpuFlags } from '../src/cli/browser';
import { APP_FOLDER, DATA_FOLDER } from '../src/cli/places';
import { serve } from '../src/cli/server';
import { analyzeSpeed } from './analyze';
import { forwardPass } from './forward';
import { phaseSpeed } from './phases/speed';
import { playback } from './playback';
import { timeline } from './timeline';
import { training } from './training';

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

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { video: { type: 'string' }, hours: { type: 'string', default: '3' } },
});
const video = values.video ?? (await clip());
const hours = Number(values.hours);
const PARTS = {
  playback: () => playback(app.url, video),
  analyze: () => analyzeSpeed(video),
  timeline: () => timeline(app.url, hours, Math.round((hours * 20_000) / 3)),
  training: () => training(app.url, video),
  phases: () => phaseSpeed(app.url),
  forward: async () => forwardPass(benchUrl, await webGpuFlags()),
};
console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}`);
for (const [name, run] of Object.entries(PARTS))
  if (positionals.length === 0 || positionals.includes(name)) await run();
app.server.close();
harness.server.close();
