/** Writes drawn training pictures, in the layout of the real frames: `tsx draw-frames.ts FOLDER`. */
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createServer } from 'vite';
import { launchBrowser } from '../../src/cli/browser';
import { PRACTICE, toolsInView, writeScript } from '../../src/practice/script';

const SEEDS = Array.from({ length: 40 }, (_, index) => 100 + index);
const FRAME_STEP = 61;
const TIP_REACH = 62;

const folder = process.argv[2] ?? '.cache/drawn';
await mkdir(folder, { recursive: true });
const server = await (
  await createServer({ configFile: false, logLevel: 'error', optimizeDeps: { entries: 'src/practice/scene.ts' } })
).listen();
const browser = await launchBrowser();
const page = await browser.newPage();
await page.goto(`${server.resolvedUrls?.local[0]}package.json`);

const rows: string[] = [];
for (const seed of SEEDS) {
  const scene = await page.evaluateHandle<(frame: number) => OffscreenCanvas>(
    `import('/src/practice/scene.ts').then((module) => module.createScene(${seed}))`,
  );
  for (let frame = (seed * 7) % FRAME_STEP; frame < PRACTICE.frames; frame += FRAME_STEP) {
    const jpeg = await scene.evaluate(async (paint, index) => {
      const blob = await paint(index).convertToBlob({ type: 'image/jpeg', quality: 0.9 });
      return new Uint8Array(await blob.arrayBuffer());
    }, frame);
    const path = `${seed}-${frame}.jpg`;
    await writeFile(join(folder, path), jpeg);
    const poses = toolsInView(writeScript(seed), frame);
    const boxes = poses.map(({ tool, x, y, scale }) => {
      const reach = TIP_REACH * scale;
      return [tool, ...[-reach, reach].flatMap((side) => [(x + side) / PRACTICE.width, (y + side) / PRACTICE.height])];
    });
    rows.push(
      JSON.stringify({
        path,
        set: 'drawn',
        operation: 'drawn',
        split: 'train',
        tools: poses.map((pose) => pose.tool),
        boxes,
      }),
    );
  }
}
await writeFile(join(folder, 'index.jsonl'), rows.join('\n'));
await browser.close();
await server.close();
