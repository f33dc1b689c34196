import { existsSync, openAsBlob } from 'node:fs';
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect } from '@playwright/test';
import writeFileAtomic from 'write-file-atomic';
import { readModel } from '../src/laptool/model-file';
import { drawnIntervals, writeScript } from '../src/practice/script';
import { expectAccessible, tabTo } from './accessible';
import { analysisWorker, changedModel, DRAWN_CLIP, pick, settledOn, test, trocar } from './support';

// Playwright empties this folder before a run.
const CLIP = 'test-results/drawn-stapler.mp4';
const SECONDS = 30;
// It comes in between two labelled seconds, so that no scored frame is its very first.
const STAPLER = [
  [2, 6],
  [12, 15],
  [22, 26],
].map(([start, end]) => ({ start: 25 * start - 10, end: 25 * end }));
const TOOLS = ['Grasper', 'Hook', 'Clipper', 'Scissors', 'Stapler'];

/** In Cholec80's form, with a column for the tool that the starter has never seen. */
function toolTable() {
  const lanes = TOOLS.map((tool) => (tool === 'Stapler' ? STAPLER : drawnIntervals(writeScript(1), tool)));
  const rows = Array.from({ length: SECONDS }, (_, second) => 25 * second).map((frame) => [
    frame,
    ...lanes.map((spans) => Number(spans.some(({ start, end }) => start <= frame && frame < end))),
  ]);
  return [['Frame', ...TOOLS], ...rows].map((row) => row.join('\t')).join('\n');
}

async function folderIn(testInfo) {
  const folder = testInfo.outputPath('data');
  for (const part of ['videos', 'tool_annotations']) await mkdir(join(folder, part), { recursive: true });
  await copyFile(CLIP, join(folder, 'videos/video01.mp4'));
  await writeFile(join(folder, 'tool_annotations/video01-tool.txt'), toolTable());
  return folder;
}

const button = (page, name) => page.getByRole('button', { name });
const region = (page, name) => page.getByRole('region', { name, exact: true });
const goToTrain = (page) => page.getByRole('navigation').getByRole('button', { name: 'Train' }).click();

async function byKey(page, control, key = 'Enter') {
  await tabTo(page, control);
  await page.keyboard.press(key);
}

async function chooseBy(page, name, files) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, name).click()]);
  await chooser.setFiles(files);
}

async function setNumbers(page, numbers) {
  await page.getByText('Settings').click();
  for (const [name, value] of Object.entries(numbers)) await page.getByLabel(name, { exact: true }).fill(`${value}`);
}

/** The newest in the list. */
async function exportedModel(page) {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Export').first().click()]);
  return readModel(await openAsBlob(await download.path()));
}

test.beforeAll(async ({ browser }) => {
  if (existsSync(CLIP)) return;
  const page = await browser.newPage();
  await page.goto(process.env.HARNESS_URL);
  const bytes = await page.evaluate(
    ([frames, spans]) => harness.staplerVideo(1, frames, spans),
    [25 * SECONDS, STAPLER],
  );
  await mkdir(dirname(CLIP), { recursive: true });
  await writeFileAtomic(CLIP, Buffer.from(bytes));
  await page.close();
});

test('quick training learns a new drawn tool from cached features, and the user chooses whether to switch', async ({
  app,
}, testInfo) => {
  const labels = testInfo.outputPath('drawn-stapler-tool.txt');
  await writeFile(labels, toolTable());
  await pick(app, [CLIP, labels]);
  await app.getByRole('dialog').getByRole('button', { name: 'Import' }).click();
  await expect(app.getByText('Whole case analysed')).toBeVisible();
  await expect(app.locator('.saved')).toHaveText('Saved');

  // With the page loaded afresh the video is out of reach, so only the cache can serve.
  await app.goto(process.env.APP_URL);
  await byKey(app, app.getByRole('navigation').getByRole('button', { name: 'Train' }));
  await byKey(app, app.getByRole('checkbox', { name: 'Case 1' }), 'Space');
  await expect(region(app, 'Training data')).toContainText('New: Stapler');
  await expect(region(app, 'Training data')).toContainText('flatters');
  await expect(app.getByRole('img', { name: /Tools seen together/ })).toHaveCount(2);
  await expectAccessible(app);
  await byKey(app, button(app, 'Start training'));
  await expect(region(app, 'Results').getByRole('row', { name: /Stapler/ })).toContainText(/– → 100.0\s*0.0 → 100.0/);
  await expect(app.getByRole('radio', { name: /^Starter/ })).toBeChecked();

  await byKey(app, button(app, 'Use the new model'));
  await expect(app.getByRole('radio', { name: /^My model 1/ })).toBeChecked();
  app.once('dialog', (dialog) => dialog.accept('With stapler'));
  await button(app, 'Rename').click();
  await expect(app.getByRole('radio', { name: /^With stapler/ })).toBeChecked();
  const { description } = await exportedModel(app);
  expect([description.title, description.tools.at(-1)]).toEqual(['With stapler', 'Stapler']);

  // The CNN is the same, so the case's 150 grid frames are analysed anew from the cache.
  await analysisWorker(app).evaluate(() => {
    const { copyTo } = VideoFrame.prototype;
    self.framesRead = 0;
    VideoFrame.prototype.copyTo = function (...args) {
      self.framesRead++;
      return copyTo.apply(this, args);
    };
  });
  await pick(app, CLIP);
  await settledOn(app, 0);
  await expect(app.getByText('Whole case analysed')).toBeVisible();
  expect(await analysisWorker(app).evaluate(() => self.framesRead)).toBeLessThan(30);

  // On another drawn operation, after a reload: it is the tool that was learned, and the old ones are still known.
  const harness = await app.context().newPage();
  await harness.goto(process.env.HARNESS_URL);
  const other = await harness.evaluate(() => window.harness.staplerVideo(2, 250, [{ start: 200, end: 250 }]));
  await harness.close();
  await app.goto(process.env.APP_URL);
  await pick(app, { name: 'other.mp4', mimeType: 'video/mp4', buffer: Buffer.from(other) });
  await expect(app.getByText('Whole case analysed')).toBeVisible();
  await app.keyboard.press('End');
  await expect(app.locator('.tool-bar.present .tool-title')).toHaveText(['Grasper', 'Hook', 'Stapler']);
  for (let second = 0; second < 4; second++) await app.keyboard.press('Shift+ArrowLeft');
  await expect(app.locator('.tool-bar.present .tool-title')).toHaveText(['Grasper', 'Hook']);

  await app.getByLabel('Model').selectOption('starter');
  await expect(app.locator('.tool-bar')).toHaveCount(7);
});

test('too few labels get their cause, and a worst frame opens on Annotate', async ({ app }, testInfo) => {
  // No picture shows a bipolar.
  const bipolar = (length) =>
    `Frame\tBipolar\n${Array.from({ length }, (_, second) => `${25 * second}\t1`).join('\n')}`;
  const labels = testInfo.outputPath('drawn-stapler-tool.txt');
  await writeFile(labels, bipolar(3));
  await pick(app, [CLIP, labels]);
  await app.getByRole('dialog').getByRole('button', { name: 'Import' }).click();
  await goToTrain(app);
  await expect(region(app, 'Training data')).toContainText('too few labels');
  await expect(button(app, 'Start training')).toBeDisabled();

  await button(app, 'Review').click();
  await writeFile(labels, bipolar(SECONDS));
  await pick(app, labels);
  await app.getByRole('dialog').getByRole('button', { name: 'Import' }).click();
  await goToTrain(app);
  await setNumbers(app, { Steps: 1, 'Learning rate': 1e-6 });
  await button(app, 'Start training').click();
  const worst = app.locator('.worst button').first();
  await expect(worst.locator('img')).toBeVisible();
  await expectAccessible(app);
  const [, seconds] = /^0:(\d+)/.exec(await worst.innerText());
  await worst.click();
  await settledOn(app, 25 * Number(seconds));
  await expect(button(app, 'Annotate')).toHaveAttribute('aria-pressed', 'true');
});

test('a training can be paused, resumed after a reload, and cancelled; one that diverges changes nothing', async ({
  app,
}, testInfo) => {
  const folder = await folderIn(testInfo);
  await goToTrain(app);
  await chooseBy(app, 'Data folder', folder);
  await setNumbers(app, { Steps: 100_000 });
  await button(app, 'Start training').click();
  await expect(region(app, 'Losses')).toContainText(/at step \d\d/);
  await button(app, 'Pause').click();
  const stepShown = async () => Number(/at step (\d+)/.exec(await region(app, 'Losses').innerText())[1]);
  await app.waitForTimeout(2000);
  const paused = await stepShown();
  await Promise.all([app.waitForTimeout(1000), expectAccessible(app)]);
  expect(await stepShown()).toBe(paused);

  await app.reload();
  await goToTrain(app);
  await button(app, 'Resume').waitFor();
  await expectAccessible(app);
  await button(app, 'Resume').click();
  await expect(region(app, 'Losses')).toBeVisible();
  expect(await stepShown()).toBeGreaterThan(paused);
  await button(app, 'Cancel').click();
  await expect(region(app, 'Training')).toBeHidden();

  await chooseBy(app, 'Data folder', folder);
  await setNumbers(app, { 'Learning rate': 1e6 });
  await button(app, 'Start training').click();
  await expect(app.getByRole('alert')).toContainText('The loss diverged');
  await app.reload();
  await goToTrain(app);
  await expect(app.getByRole('radio', { name: /^Starter/ })).toBeChecked();
  await expect(region(app, 'Models').getByRole('listitem')).toHaveCount(1);
  await expect(button(app, 'Resume')).toBeHidden();
});

test('full training lowers the loss and changes the CNN @both', async ({ app, backend }, testInfo) => {
  test.setTimeout(400_000);
  // Small pictures, or a software adapter would take an hour.
  const small = await changedModel(testInfo.outputPath('small.safetensors'), ({ description }) => {
    Object.assign(description, { title: 'Small', input: { ...description.input, size: 32 } });
  });
  await pick(app, small);
  await goToTrain(app);
  await expect(app.locator('.compute')).toContainText(backend === 'webgpu' ? 'WebGPU' : 'wasm');
  await chooseBy(app, 'Data folder', await folderIn(testInfo));
  await app.getByRole('radio', { name: /^Full/ }).check();
  await setNumbers(app, { Steps: 8, Batch: 4 });
  await app.getByLabel('Network').selectOption('cnn-lp');
  await button(app, 'Start training from Small').click();
  await region(app, 'Results').or(app.getByRole('alert')).waitFor({ timeout: 380_000 });
  expect(await app.getByRole('alert').allTextContents()).toEqual([]);

  const curve = await app.getByRole('img', { name: 'Tool loss' }).locator('polyline').getAttribute('points');
  // The screen's y runs downwards.
  const depths = curve.split(' ').map((point) => Number(point.split(',')[1]));
  const sum = (values) => values.reduce((total, value) => total + value);
  expect(sum(depths.slice(-4))).toBeGreaterThan(sum(depths.slice(0, 4)));

  const before = await readModel(await openAsBlob(small));
  const after = await exportedModel(app);
  const changed = (name) =>
    after.tensors.get(name).values.some((value, index) => value !== before.tensors.get(name).values[index]);
  const filters = [...before.tensors].filter(([, { shape }]) => shape.length === 4).map(([name]) => name);
  expect(filters.filter(changed).length).toBeGreaterThan(0.9 * filters.length);
  expect(changed('backbone.bn1.running_mean')).toBe(false);
});

test('trocar train and trocar evaluate do the same from a folder', async () => {
  const folder = await folderIn(test.info());
  const out = test.info().outputPath('new.safetensors');
  const trained = await trocar('train', folder, '--out', out);
  expect(trained.stderr).toContain('flatters');
  const [before, after] = [trained.lines[0].old, trained.lines[0].new].map(({ rows }) => rows.at(-1).tools.Stapler);
  expect(before.recall).toBe(0);
  expect(after.recall).toBe(1);

  const { lines } = await trocar('evaluate', folder, '--model', out);
  expect(lines[0].rows.map(({ name, frames }) => [name, frames])).toEqual(
    ['RCNN', 'RCNN-LP', 'online', 'offline'].map((name) => [name, SECONDS]),
  );

  // Its figures are those of the product's own analysis.
  const truths = toolTable()
    .split('\n')
    .slice(1)
    .map((row) => TOOLS.filter((_, tool) => row.split('\t')[tool + 1] === '1'));
  const analysed = await trocar('analyze', CLIP, '--model', out);
  const matches = analysed.lines.filter(({ tools }, second) =>
    TOOLS.every((tool) => tools.includes(tool) === truths[second].includes(tool)),
  );
  expect(lines[0].rows.at(-1).exactMatch).toBeCloseTo(matches.length / SECONDS, 4);
  expect(matches.length).toBeGreaterThan(0.8 * SECONDS);

  expect((await trocar('train', folder, '--out', out, '--model', DRAWN_CLIP)).stderr).toContain(
    'cannot be used as a model',
  );
  expect(await trocar('evaluate', 'docs')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no recording with labels'),
  });
});
