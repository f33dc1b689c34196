import { execFile } from 'node:child_process';
import { existsSync, openAsBlob } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test as base, expect } from '@playwright/test';
import { DATA_FOLDER } from '../src/cli/places';
import { readModel, writeModel } from '../src/laptool/model-file';
import { SAMPLE } from '../src/video/sample';

export const fixture = (name) => join('e2e/fixtures', name);

/** Four seconds of grasper and hook, black from frame 80. */
export const DRAWN_CLIP = '.cache/drawn.mp4';
export const REAL_CLIP = join(DATA_FOLDER, 'clips', SAMPLE.name);

export function needsRealData() {
  base.skip(!existsSync(REAL_CLIP), 'needs the real data: set TROCAR_DATA');
}

export const test = base.extend({
  /** Every test fails if a page or worker asks for anything beyond its own origin, or tries to, or throws. */
  strays: [
    async ({ context }, use) => {
      const strays = [];
      const origins = [process.env.APP_URL, process.env.HARNESS_URL].map((url) => new URL(url).origin);
      context.on('request', (request) => {
        const { origin, protocol } = new URL(request.url());
        const isUpload = !['GET', 'HEAD'].includes(request.method());
        if (isUpload || (protocol !== 'data:' && !origins.includes(origin))) strays.push(request.url());
      });
      context.on(
        'console',
        (message) => message.text().includes('Content Security Policy') && strays.push(message.text()),
      );
      context.on('weberror', (error) => strays.push(error.error().stack));
      await use(strays);
      expect(strays).toEqual([]);
    },
    { auto: true },
  ],

  backend: async ({ browserName: _ }, use, { project }) => use(project.name),

  harness: async ({ page, backend }, use) => {
    await page.goto(process.env.HARNESS_URL);
    expect(await page.evaluate((choice) => harness.startBackend(choice), backend)).toMatchObject({ backend });
    await use(page);
  },

  app: async ({ page, backend }, use) => {
    await page.goto(process.env.APP_URL + (backend === 'webgpu' ? '?backend=webgpu' : ''));
    await use(page);
  },
});

export async function pick(page, file) {
  await page.getByRole('button', { name: 'Open a recording' }).waitFor();
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: 'Open a recording' }).click(),
  ]);
  await chooser.setFiles(file);
}

export const picture = (page) => page.locator('.picture');

/** Waits until `frame` is on screen with its own reading. */
export async function settledOn(page, frame) {
  await expect(page.locator(`.picture[data-frame="${frame}"][data-map-frame="${frame}"]`)).toBeVisible();
}

/** The colours on screen, at points in 0..1 of the picture. */
export async function coloursAt(page, points) {
  const png = await picture(page).screenshot({ style: '.tool-name { visibility: hidden }' });
  return page.evaluate(
    async ([bytes, places]) => {
      const image = await createImageBitmap(new Blob([bytes]));
      const pen = new OffscreenCanvas(image.width, image.height).getContext('2d');
      pen.drawImage(image, 0, 0);
      return places.map(([x, y]) => [...pen.getImageData(x * image.width, y * image.height, 1, 1).data.slice(0, 3)]);
    },
    [new Uint8Array(png), points],
  );
}

export function analysisWorker(page) {
  return page.workers().find((worker) => worker.url().includes('analysis.worker'));
}

export function trocar(...args) {
  // Playwright sets this, and Node warns on standard error when NO_COLOR is set too.
  const { FORCE_COLOR: _, ...env } = process.env;
  return new Promise((resolve) => {
    execFile(process.execPath, ['dist/cli/trocar.js', ...args], { maxBuffer: 1e8, env }, (error, stdout, stderr) => {
      const lines = stdout
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line));
      resolve({ status: error?.code ?? 0, lines, stderr });
    });
  });
}

/** Writes the starter model with `change` applied. */
export async function changedModel(path, change) {
  const model = await readModel(await openAsBlob('models/starter.safetensors'));
  change(model);
  await writeFile(path, writeModel(model).stream());
  return path;
}

export function largestGap(actual, expected) {
  expect(actual).toHaveLength(expected.length);
  return Math.max(...expected.map((value, index) => Math.abs(value - actual[index])));
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** By keyboard, in a recording of 25 fps. */
export async function stepTo(page, frame) {
  await press(
    page,
    'Home',
    ...Array(Math.floor(frame / 25)).fill('Shift+ArrowRight'),
    ...Array(frame % 25).fill('ArrowRight'),
  );
  await settledOn(page, frame);
}

export async function pickByKey(page, key, files) {
  const choosing = page.waitForEvent('filechooser');
  // A round trip, so that the browser is watching for the chooser before the key goes down.
  await page.waitForTimeout(100);
  await page.title();
  await page.keyboard.press(key);
  const chooser = await choosing;
  await chooser.setFiles(files);
}

/** Exports by keyboard. `place` is the format's in the dialog's list: 0 is the case file, and 1 the interval table. */
export async function exported(page, place = 1) {
  await page.keyboard.press('Control+e');
  await expect(page.getByRole('dialog', { name: 'Export' })).toBeVisible();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    press(page, ...Array(place).fill('ArrowDown'), 'Enter'),
  ]);
  return { name: download.suggestedFilename(), mimeType: 'text/plain', buffer: await readFile(await download.path()) };
}

/** The case's intervals, as "kind,label,start,end". */
export async function rowsOf(page) {
  const lines = String((await exported(page)).buffer)
    .trim()
    .split('\n');
  return lines.slice(1).map((line) => line.replace(/(,[\d.]+){2}$/, ''));
}

export async function annotate(page, file) {
  await pick(page, file);
  await settledOn(page, 0);
  await page.getByRole('button', { name: 'Annotate' }).click();
}

export const saved = (page) => expect(page.locator('.saved')).toHaveText('Saved');

export const toLibrary = (page) => page.getByRole('button', { name: 'Trocar' }).click();
export const library = (page) => page.getByRole('region', { name: 'Library' });

export async function caseMenu(page, name) {
  await page.getByRole('menuitem', { name: 'Case', exact: true }).click();
  await page.getByRole('menuitem', { name }).click();
}
