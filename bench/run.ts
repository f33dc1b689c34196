/** `npm run bench -- [PART…] [--video FILE] [--hours N] [--only PATTERN]`: prints Markdown tables. Run it on a machine that is doing nothing else. */
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { APP_FOLDER, DATA_FOLDER } from '../src/cli/places';
import { serve } from '../src/cli/server';
import { analyzeSpeed } from './analyze';
import { bigFiles } from './big-files';
import { encodings } from './encodings';
import { features } from './features';
import { lessons } from './lessons';
import { memory } from './memory';
import { phaseSpeed } from './phases/speed';
import { playback } from './playback';
import { review } from './review';
import { loading, seeking } from './seeking';
import { forwardPass, frameToMaps, inBenchPage, trainingSteps } from './side-by-side';
import { timeline } from './timeline';
import { training } from './training';

const app = await serve(APP_FOLDER);

/** A real clip where there is one, and otherwise a drawn one of the same size, rate and length. */
async function clip(): Promise<string> {
  const real = join(DATA_FOLDER, 'clips/VID26_0692.mp4');
  if (existsSync(real)) return real;
  const drawn = await inBenchPage('wasm', (page) => page.evaluate(() => window.bench.practiceVideo(2, 0, 800)));
  await writeFile('.cache/drawn-32s.mp4', drawn);
  return '.cache/drawn-32s.mp4';
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    video: { type: 'string' },
    hours: { type: 'string', default: '3' },
    only: { type: 'string', default: '' },
  },
});
const video = values.video ?? (await clip());
const hours = Number(values.hours);
const only = new RegExp(values.only);
const PARTS = {
  frames: () => frameToMaps(video),
  'forward-wasm': () => forwardPass('wasm', only),
  'forward-webgpu': () => forwardPass('webgpu', only),
  'steps-wasm': () => trainingSteps('wasm', only),
  'steps-webgpu': () => trainingSteps('webgpu', only),
  playback: () => playback(app.url, video),
  analyze: () => analyzeSpeed(video),
  seeking: () => seeking(app.url, video),
  loading: () => loading(app.url, video),
  memory: () => memory(app.url, video, hours),
  features: () => features(app.url),
  'big-files': () => bigFiles(app.url, video),
  encodings: () => encodings([video]),
  timeline: () => timeline(app.url, hours, Math.round((hours * 20_000) / 3)),
  training: () => training(app.url, video),
  lessons: () => lessons(app.url, video),
  review: () => review(app.url),
  phases: () => phaseSpeed(app.url),
};
console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}`);
for (const [name, run] of Object.entries(PARTS))
  if (positionals.length === 0 || positionals.includes(name)) await run();
app.server.close();
