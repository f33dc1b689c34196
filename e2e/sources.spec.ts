import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, expect } from '@playwright/test';
import { strFromU8, unzipSync } from 'fflate';
import { findBrowser } from '../src/cli/browser';
import { damagedCopies } from '../src/testing/damage';
import {
  annotate,
  caseMenu,
  coloursAt,
  exported,
  fixture,
  library,
  pick,
  pickByKey,
  picture,
  press,
  rowsOf,
  saved,
  settledOn,
  stepTo,
  test,
  toLibrary,
} from './support';

const upload = (name, source) => ({
  name,
  mimeType: 'application/octet-stream',
  buffer: readFileSync(fixture(source)),
});
const title = (page) => page.locator('.case-title');
const dialog = (page) => page.getByRole('dialog');

/** The number that the top of the picture on screen spells. */
async function spelled(page) {
  const cells = await coloursAt(
    page,
    Array.from({ length: 8 }, (_, cell) => [(cell + 0.5) / 8, 0.2]),
  );
  return cells.reduce((sum, [, green], cell) => sum + (Number(green > 128) << cell), 0);
}

/** As the desktop drops them, so that a folder arrives as one. */
async function drop(page, files) {
  await page.getByRole('button', { name: 'Open a recording' }).waitFor();
  const devtools = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await devtools.send('Input.dispatchDragEvent', {
      type,
      x: 300,
      y: 300,
      data: { items: [], files, dragOperationsMask: 1 },
    });
}

/** Chromium stores handles only in a profile that is on disk. */
async function withProfile(testInfo, use) {
  const context = await chromium.launchPersistentContext(testInfo.outputPath('profile'), {
    executablePath: findBrowser(),
  });
  const page = await context.newPage();
  await page.goto(process.env.APP_URL);
  await use(page).finally(() => context.close());
}

test('a case is not named after its file, and no file name is in its backup', async ({ app }) => {
  const name = '<img src=x onerror=alert(1)> Planted.mp4';
  await annotate(app, upload(name, 'plain.mp4'));
  await expect(title(app)).toHaveText('Case 1');
  await press(app, 'c');
  app.once('dialog', (question) => question.accept(' Teaching  case '));
  await press(app, 'F2');
  await expect(title(app)).toHaveText('Teaching case');
  expect((await exported(app, 0)).name).toBe('Teaching case.trocar');
  await toLibrary(app);
  await pick(app, { name: 'Planted-phase.txt', mimeType: 'text/plain', buffer: Buffer.from('0\t0\n25\t1\n') });
  await expect(title(app)).toHaveText('Case 2');
  await toLibrary(app);

  await expect(library(app).getByRole('listitem')).toHaveText([/^Case 2.*labels only/, /^Teaching case/]);
  await expect(library(app)).not.toContainText('Planted');
  const [backup] = await Promise.all([
    app.waitForEvent('download'),
    app.getByRole('button', { name: 'Back up' }).click(),
  ]);
  const entries = Object.entries(unzipSync(readFileSync(await backup.path())));
  expect(entries.filter(([path]) => path.endsWith('.trocar'))).toHaveLength(2);
  for (const [path, bytes] of entries) expect(path + strFromU8(bytes)).not.toContain('Planted');

  await app.getByLabel('Search').fill('planted.mp4');
  await app.getByLabel('Show file names').check();
  await expect(library(app).getByRole('listitem')).toContainText([name]);
  await app.getByRole('button', { name: /^Teaching case/ }).click();
  await expect(dialog(app)).toContainText(`Last opened as ${name}`);
});

// Of 75, 68 and 45 frames. The second's pictures begin at 7, and the third's leave out two in three after 30.
const PARTS = [
  upload('op-1.webm', 'plain.webm'),
  upload('op-2.mp4', 'edit-list.mp4'),
  upload('op-10.mp4', 'variable-rate.mp4'),
];

test('several files are one case, and its labels stay on their pictures when the files are reordered', async ({
  app,
}) => {
  await pick(app, PARTS.toReversed());
  await expect(dialog(app).getByRole('listitem')).toContainText(PARTS.map(({ name }) => name));
  await app.getByRole('button', { name: 'Leave out: op-10.mp4' }).click();
  await app.getByRole('button', { name: 'Earlier: op-2.mp4' }).click();
  await app.getByRole('button', { name: 'Open as one case' }).click();
  await settledOn(app, 0);
  await press(app, 'h');
  expect(await spelled(app)).toBe(7);
  await stepTo(app, 60);
  await press(app, 'a', 'c', 'Space');
  await expect.poll(async () => Number(await picture(app).getAttribute('data-frame'))).toBeGreaterThan(72);
  await press(app, 'Space');
  await stepTo(app, 70);
  expect(await spelled(app)).toBe(2);
  expect(await rowsOf(app)).toContain('tool,Grasper,60,85');

  await caseMenu(app, 'Reorder or add files');
  await app.getByRole('button', { name: 'Later: op-2.mp4' }).click();
  const [chooser] = await Promise.all([
    app.waitForEvent('filechooser'),
    app.getByRole('button', { name: 'Add files' }).click(),
  ]);
  await chooser.setFiles(PARTS[2]);
  await app.getByRole('button', { name: 'Earlier: op-10.mp4' }).click();
  await app.getByRole('button', { name: 'Apply' }).click();
  await expect(app.getByText('Every label is on the picture')).toBeVisible();
  await settledOn(app, 2);
  expect(await spelled(app)).toBe(2);
  const reordered = ['tool,Grasper,0,17', 'unreviewed,Unreviewed,0,188', 'tool,Grasper,180,188'];
  expect(await rowsOf(app)).toEqual(reordered);

  await toLibrary(app);
  await expect(library(app).getByRole('listitem')).toHaveText([/^Case 1.*3 files/]);
  await app.getByRole('button', { name: /^Case 1/ }).click();
  await expect(dialog(app)).toBeVisible();
  await pickByKey(app, 'Enter', PARTS.slice(0, 2));
  await expect(app.getByRole('alert')).toContainText('Now choose the rest: op-10.mp4');
  await pickByKey(app, 'Enter', PARTS[2]);
  await settledOn(app, 2);
  await toLibrary(app);
  // Known files go back to their case's order, unasked.
  await pick(app, PARTS);
  await settledOn(app, 2);
  await press(app, 'End');
  await settledOn(app, 187);
  expect(await spelled(app)).toBe(74);
  expect(await rowsOf(app)).toEqual(reordered);
});

/** Images that spell their numbers, the last of them tall, with stray files among them. */
async function imageFolder(page, folder, numbers) {
  mkdirSync(join(folder, 'masks'), { recursive: true });
  for (const number of numbers) {
    const bytes = await page.evaluate(
      async ([spelt, height]) => {
        const pen = new OffscreenCanvas(128, height).getContext('2d');
        for (let cell = 0; cell < 8; cell++) {
          pen.fillStyle = (spelt >> cell) & 1 ? 'white' : 'black';
          pen.fillRect(16 * cell, 0, 16, height);
        }
        return new Uint8Array(await (await pen.canvas.convertToBlob()).arrayBuffer());
      },
      [number, number === numbers.at(-1) ? 256 : 64],
    );
    writeFileSync(join(folder, `${number}.png`), bytes);
  }
  for (const stray of ['cover.png', '._1.png', 'readme.txt', 'masks/1.png'])
    writeFileSync(join(folder, stray), 'stray');
  return folder;
}

test('a dropped folder of numbered images is a recording at a stated rate, with CholecT50’s labels', ({
  browserName: _,
}, testInfo) =>
  withProfile(testInfo, async (page) => {
    const folder = await imageFolder(page, testInfo.outputPath('VID01'), [0, 1, 2, 9, 10, 11, 15]);
    const hook = [[-1, 2, ...Array(12).fill(-1), 0]];
    writeFileSync(`${folder}.json`, JSON.stringify({ annotations: { 9: hook, 10: hook } }));
    await drop(page, [folder, `${folder}.json`]);
    await expect(dialog(page)).toContainText(
      /7 images, from 0.png to 15.png.*9 missing images.*last 0:16.*cover.png, readme.txt/,
    );
    await press(page, 'Enter');
    await expect(page.getByRole('dialog', { name: 'Import labels' })).toBeVisible();
    await press(page, 'Enter', 'h', 'ArrowRight', 'ArrowRight', 'ArrowRight');
    await settledOn(page, 3);
    await expect(page.locator('.position')).toContainText('0:09 / 0:16');
    expect(await spelled(page)).toBe(9);
    expect(await rowsOf(page)).toContain('tool,Hook,3,5');
    // Cholec80's phase table has a row for each labelled image, and not for every 25th.
    expect(String((await exported(page, 3)).buffer).match(/^\d+/gm)).toEqual(['3', '4']);

    await caseMenu(page, 'Change the rate');
    await page.getByLabel('Images each second').fill('0,5');
    await press(page, 'Enter');
    await expect(page.locator('.position')).toContainText('0:18 / 0:32');
    await press(page, 'End');
    await settledOn(page, 6);
    // The tall image is fitted in, and not stretched.
    expect(
      (
        await coloursAt(page, [
          [0.1, 0.5],
          [0.45, 0.5],
        ])
      ).map(([red]) => red > 128),
    ).toEqual([false, true]);
    await toLibrary(page);
    await page.getByRole('button', { name: /^Case 1.*images/ }).click();
    await expect(page.locator('.position')).toContainText('0:30 / 0:32');
    expect(await rowsOf(page)).toContain('tool,Hook,3,5');
  }));

test('a picked folder opens, is asked for again by the library, and a wrong one is refused', async ({
  app,
}, testInfo) => {
  const choose = async (button, folder) => {
    const [chooser] = await Promise.all([
      app.waitForEvent('filechooser'),
      app.getByRole('button', { name: button }).click(),
    ]);
    await chooser.setFiles(folder);
  };
  const folder = await imageFolder(app, testInfo.outputPath('videos/VID02'), [1, 2, 3, 4]);
  await choose(/^Folder/, testInfo.outputPath('videos'));
  await expect(app.getByRole('alert')).toContainText('Choose one of its folders, such as VID02');
  await choose(/^Folder/, folder);
  await app.getByLabel('Images each second').fill('0');
  await expect(app.getByRole('button', { name: 'Open', exact: true })).toBeDisabled();
  await app.getByLabel('Images each second').fill('2');
  await press(app, 'Enter');
  await settledOn(app, 0);
  await saved(app);
  await toLibrary(app);

  await app.getByRole('button', { name: /^Case 1/ }).click();
  await choose('Choose the folder', await imageFolder(app, testInfo.outputPath('VID03'), [1, 2, 3]));
  await expect(app.getByRole('alert')).toContainText('VID03 is not the recording of "Case 1"');
  await choose('Choose the folder', folder);
  await expect(app.locator('.position')).toContainText('0:00 / 0:02');
});

test('a dropped folder of videos is one case, which the library opens again unasked', ({ browserName: _ }, testInfo) =>
  withProfile(testInfo, async (page) => {
    const folder = testInfo.outputPath('recorder');
    mkdirSync(folder);
    for (const { name, buffer } of PARTS) writeFileSync(join(folder, name), buffer);
    for (const still of ['drawn-1.png', 'drawn-2.png']) copyFileSync(fixture(still), join(folder, still));
    await drop(page, [folder]);
    await page.getByRole('button', { name: 'Open as one case' }).click();
    await settledOn(page, 0);
    await toLibrary(page);
    await page.getByRole('button', { name: /^Case 1.*3 files/ }).click();
    await settledOn(page, 0);
    await press(page, 'End');
    await settledOn(page, 187);
  }));

// src/storage/damaged-files.test.ts tries many more, without the app.
const COPIES = process.env.TROCAR_LONG_TESTS ? 6 : 3;

test(`${4 * COPIES} damaged label, case and model files leave the app working and a stored case as it was`, async ({
  app,
}, testInfo) => {
  await annotate(app, fixture('plain.mp4'));
  await expect(app.getByText('Whole case analysed')).toBeVisible();
  await press(app, 'c', 'ArrowDown', 'c', 'Shift+Digit2');
  const rows = await rowsOf(app);
  const [caseFile, table] = [await exported(app, 0), await exported(app, 1)];
  const models = ['starter', 'phases'].map((name) => ({
    name: `${name}.safetensors`,
    buffer: readFileSync(`models/${name}.safetensors`),
  }));
  await toLibrary(app);

  let refused = 0;
  for (const { name, buffer } of [caseFile, table, ...models]) {
    const head = name.endsWith('.safetensors') ? Number(buffer.readBigUint64LE()) : undefined;
    for (const { harm, bytes } of damagedCopies(buffer, COPIES, name, head)) {
      writeFileSync(testInfo.outputPath(name), bytes);
      await pick(app, testInfo.outputPath(name));
      // It is refused, restored, opened or taken as the model.
      await expect(app.locator('[role=alert], .hint, .picture').first(), `${name}, ${harm}`).toBeVisible();
      const isRefused = await app.getByRole('alert').isVisible();
      refused += Number(isRefused);
      await (isRefused ? app.getByRole('button', { name: 'Dismiss' }).click() : app.goto(process.env.APP_URL));
    }
  }
  expect(refused).toBeGreaterThan(2 * COPIES);
  await pick(app, fixture('plain.mp4'));
  await settledOn(app, 0);
  await expect(title(app)).toHaveText('Case 1');
  expect(await rowsOf(app)).toEqual(rows);
});

test('each of a case’s files brings its own sound', async ({ app }) => {
  await pick(app, [PARTS[0], upload('op-2.mp4', 'longer-sound.mp4')]);
  await app.getByRole('button', { name: 'Open as one case' }).click();
  await settledOn(app, 0);
  await app.getByLabel('Speed').selectOption('0.25');
  await press(app, 'm');
  await expect(app.locator('audio')).toHaveCount(0);
  await stepTo(app, 100);
  await press(app, 'Space');
  const sound = () =>
    app.locator('audio').evaluate(({ paused, currentTime }) => !paused && currentTime >= 1 && currentTime < 3);
  await expect.poll(sound).toBe(true);
});
