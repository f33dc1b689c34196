import { readFileSync } from 'node:fs';
import { chromium, expect } from '@playwright/test';
import fc from 'fast-check';
import { findBrowser } from '../src/cli/browser';
import {
  annotate,
  DRAWN_CLIP,
  exported,
  fixture,
  library,
  pick,
  pickByKey,
  press,
  rowsOf,
  saved,
  settledOn,
  test,
  toLibrary,
} from './support';

const PLAIN = fixture('plain.mp4');

const KILLS = process.env.TROCAR_LONG_TESTS ? 20 : 4;

test(`no edit that was shown as saved is lost when the browser is killed, ${KILLS} times`, async ({
  browserName: _,
}, testInfo) => {
  test.setTimeout(400_000);
  const lastFrame = (text) => Number(/to ([\d,]+)/.exec(text)[1].replace(',', ''));
  let shownSaved = 0;
  for (const [round, delay] of [
    ...fc.sample(fc.noBias(fc.nat(150)), { seed: 1, numRuns: KILLS }),
    undefined,
  ].entries()) {
    const context = await chromium.launchPersistentContext(testInfo.outputPath('profile'), {
      executablePath: findBrowser(),
    });
    const page = await context.newPage();
    await page.goto(process.env.APP_URL);
    await pick(page, fixture('long.mp4'));
    await page.getByRole('button', { name: 'Annotate' }).click();
    await press(page, ...(round === 0 ? ['c'] : ['ArrowUp', 'ArrowDown']));
    await expect(page.locator('.selected')).toContainText('Set by a person');
    const found = lastFrame(await page.locator('.selected').innerText());
    expect(found).toBeGreaterThanOrEqual(shownSaved);
    if (delay === undefined) {
      expect(shownSaved).toBeGreaterThan(KILLS);
      return context.close();
    }

    page.on('console', (message) => {
      if (message.text().startsWith('saved')) shownSaved = lastFrame(message.text());
    });
    await page.evaluate(() => {
      const [status, selected] = ['.saved', '.selected'].map((name) => document.querySelector(name));
      new MutationObserver(
        () => status.textContent === 'Saved' && console.log(`saved ${selected.textContent}`),
      ).observe(status, { attributes: true });
    });
    const { processInfo } = await (await context.browser().newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
    // One edit alone first: under a stream of them, a slow disk never catches up and nothing is shown as saved.
    await press(page, 'r');
    await expect.poll(() => shownSaved, { intervals: [10] }).toBeGreaterThan(found);
    const editing = (async () => {
      while (true) await page.keyboard.press('r', { delay: 25 });
    })().catch(() => {});
    await page.waitForTimeout(delay);
    process.kill(processInfo.find(({ type }) => type === 'browser').id, 'SIGKILL');
    await editing;
    await context.close().catch(() => {});
  }
});

test('full storage is reported at once, export still works, and saving catches up when there is room', async ({
  page,
  context,
}) => {
  await page.goto(process.env.APP_URL);
  const devtools = await context.newCDPSession(page);
  const { origin } = new URL(process.env.APP_URL);
  await devtools.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 1 });
  await annotate(page, PLAIN);
  await press(page, 'c');
  await expect(page.getByRole('alert')).toContainText('not saved. The browser has no room left');
  await expect(page.locator('.saved')).toHaveText('Not saved');
  expect(await rowsOf(page)).toContain('tool,Grasper,0,25');
  expect(String((await exported(page, 0)).buffer)).toContain('"first/Grasper"');
  await Promise.all([page.waitForEvent('dialog').then((question) => question.dismiss()), toLibrary(page)]);
  await expect(page.locator('.picture')).toBeVisible();

  await devtools.send('Storage.overrideQuotaForOrigin', { origin });
  await page.getByRole('button', { name: 'Try again' }).click();
  await saved(page);
  await page.goto(process.env.APP_URL);
  await pick(page, PLAIN);
  await settledOn(page, 0);
  expect(await rowsOf(page)).toContain('tool,Grasper,0,25');
});

test('two tabs on one case take turns, and neither loses the other’s edits', async ({ app, context }) => {
  await annotate(app, PLAIN);
  await press(app, 'c');
  await saved(app);
  const second = await context.newPage();
  await second.goto(process.env.APP_URL);
  await annotate(second, PLAIN);
  await expect(second.locator('.saved')).toHaveText('Read only');
  await press(second, 'ArrowDown', 'c');

  await press(app, 'r');
  await saved(app);
  await second.getByRole('button', { name: 'Edit here' }).click();
  await saved(second);
  await expect(app.locator('.saved')).toHaveText('Read only');
  await press(app, 'r', 'Control+z');
  await press(second, 'ArrowDown', 'c');
  await saved(second);
  await app.getByRole('button', { name: 'Edit here' }).click();
  await saved(app);
  expect(await rowsOf(app)).toEqual(['tool,Grasper,0,26', 'tool,Hook,0,25', 'unreviewed,Unreviewed,0,75']);
});

test('the library lists, searches, asks for the right file, backs up, deletes and restores', async ({ app }) => {
  await annotate(app, DRAWN_CLIP);
  await expect(app.getByText('Whole case analysed')).toBeVisible();
  await press(app, 'End');
  await settledOn(app, 99);
  await press(app, 'Shift+Enter', 't');
  await app.keyboard.type('Bleeding');
  await press(app, 'Enter');
  const before = await exported(app, 0);
  await pick(app, PLAIN);
  await expect(app.getByRole('heading', { name: 'Case 2' })).toBeVisible();
  await saved(app);
  await toLibrary(app);
  await expect(library(app).getByRole('listitem')).toHaveText([/Case 20:03.*0% reviewed/, /Case 10:04.*100% reviewed/]);
  await expect(library(app).locator('img').last()).toHaveJSProperty('naturalWidth', 320);

  const [backup] = await Promise.all([
    app.waitForEvent('download'),
    app.getByRole('button', { name: 'Back up' }).click(),
  ]);
  await app.getByLabel('Search').fill('bleed');
  await expect(library(app).getByRole('listitem')).toHaveText([/Case 1/]);
  app.once('dialog', (question) => question.accept());
  await app.getByRole('button', { name: 'Delete' }).click();
  await expect(library(app).getByRole('listitem')).toHaveCount(0);
  await pick(app, { name: 'backup.zip', mimeType: 'application/zip', buffer: readFileSync(await backup.path()) });
  await expect(app.getByText('Cases restored: 1. Already in the library: 1.')).toBeVisible();

  await app.getByRole('button', { name: /^Case 1/ }).click();
  await expect(app.getByRole('dialog')).toBeVisible();
  await pickByKey(app, 'Enter', { name: 'drawn.mp4', mimeType: 'video/mp4', buffer: readFileSync(PLAIN) });
  await expect(app.getByRole('alert')).toContainText('is not the recording of "Case 1"');
  await pickByKey(app, 'Enter', { name: 'renamed.mp4', mimeType: 'video/mp4', buffer: readFileSync(DRAWN_CLIP) });
  await expect(app.getByText('Whole case analysed')).toBeVisible();
  expect(String((await exported(app, 0)).buffer)).toBe(String(before.buffer));
});

test('with a file handle, a reload goes straight back to the frame, and analysis goes on from where it was', async ({
  browserName: _,
}, testInfo) => {
  // Chromium stores handles only in a profile that is on disk.
  const context = await chromium.launchPersistentContext(testInfo.outputPath('profile'), {
    executablePath: findBrowser(),
  });
  const page = await context.newPage();
  await page.goto(process.env.APP_URL);
  await page.evaluate(
    async (bytes) => {
      const handle = await (await navigator.storage.getDirectory()).getFileHandle('long.mp4', { create: true });
      await new Blob([bytes]).stream().pipeTo(await handle.createWritable());
      Object.defineProperty(navigator, 'webdriver', { value: false });
      window.showOpenFilePicker = async () => [handle];
    },
    new Uint8Array(readFileSync(fixture('long.mp4'))),
  );
  await page.getByRole('button', { name: 'Open a recording' }).click();
  await settledOn(page, 0);
  await press(page, 'PageDown');
  const share = () => page.getByLabel('Analysis of the whole case').evaluate(({ value }) => value);
  await expect.poll(share).toBeGreaterThan(0.06);

  await page.reload();
  expect(await share()).toBeGreaterThan(0.02);
  await settledOn(page, 150);
  await context.close();
});
