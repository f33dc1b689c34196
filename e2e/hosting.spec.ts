import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { test as base, expect } from '@playwright/test';
import { expectAccessible } from './accessible';
import { staticHost } from './static-host';
import { annotate, DRAWN_CLIP, fixture, library, pick, press, rowsOf, saved, settledOn, toLibrary } from './support';

const test = base.extend({
  host: async ({ browserName: _ }, use) => {
    const host = await staticHost();
    await use(host);
    host.stop();
  },

  /** Starts the browser on this test's own profile. The test fails if a page throws, or asks beyond the app's folder. */
  launch: async ({ playwright, launchOptions, host }, use, info) => {
    const [contexts, strays] = [[], []];
    await use(async (args = []) => {
      const options = { ...launchOptions, args, serviceWorkers: 'allow' };
      const context = await playwright.chromium.launchPersistentContext(info.outputPath('profile'), options);
      contexts.push(context);
      context.on('weberror', (error) => strays.push(error.error().stack));
      context.on('request', (request) => {
        const url = request.url().replace('trocar.test', '127.0.0.1');
        if (url.startsWith('http') && !url.startsWith(host.url)) strays.push(url);
      });
      return context.pages()[0];
    });
    for (const context of contexts) await context.close();
    expect(strays).toEqual([]);
  },
});

async function firstVisit(page, { url }) {
  await page.goto(url);
  await expect(page.getByText('Ready to work offline')).toBeVisible();
  await page.waitForFunction(() => navigator.serviceWorker.controller);
}

async function openPractice(page) {
  await page.getByRole('button', { name: /^Practice case \(drawn\)/ }).click();
  await settledOn(page, 0);
}

test('under a sub-path it can be installed, and after one visit works with the host gone', async ({ host, launch }) => {
  const first = await launch();
  await firstVisit(first, host);
  const browser = await first.context().newCDPSession(first);
  expect(await browser.send('Page.getInstallabilityErrors')).toEqual({ installabilityErrors: [] });
  expect((await browser.send('Page.getAppManifest')).manifest).toMatchObject({ startUrl: host.url, scope: host.url });

  host.stop();
  // With no reload, and a file that needs the fallback decoder, which this page has not fetched.
  await pick(first, fixture('mpeg2.mpg'));
  await settledOn(first, 0);
  await first.context().close();

  const later = await launch();
  await later.goto(`${host.url}?backend=wasm`);
  await expect(library(later)).toContainText('Case 1');
  expect(await later.evaluate(async () => (await fetch('third-party.txt')).text())).toContain('GNU LESSER GENERAL');
  await openPractice(later);
  await expect(later.getByRole('alert')).toHaveCount(0);
});

test('an update leaves an edit and its tab alone, and takes over only when asked by the last tab', async ({
  host,
  launch,
}) => {
  const page = await launch();
  const scriptOf = (tab) => tab.locator('script[type=module]').getAttribute('src');
  const update = (tab) => tab.getByRole('button', { name: 'Update now' });
  await firstVisit(page, host);
  await annotate(page, fixture('plain.mp4'));
  await press(page, 'Digit1', 'Shift+ArrowRight');
  await settledOn(page, 25);

  host.release();
  const other = await page.context().newPage();
  await other.goto(host.url);
  await other.evaluate(async () => (await navigator.serviceWorker.ready).update());
  await update(other).click();
  await expect(other.getByRole('alert')).toContainText('open in another tab');
  await other.close();

  // The interval that was begun before the release is still open.
  await expect(update(page)).toHaveCount(0);
  await press(page, 'Digit1');
  await saved(page);
  const rows = await rowsOf(page);
  expect(rows).toEqual(['tool,Grasper,0,25', 'unreviewed,Unreviewed,0,75']);
  await toLibrary(page);
  await pick(page, fixture('mpeg2.mpg'));
  await settledOn(page, 0);
  expect(await scriptOf(page)).toMatch(/^\.\/assets\//);

  await toLibrary(page);
  await Promise.all([page.waitForEvent('load'), update(page).click()]);
  expect(await scriptOf(page)).toMatch(/^\.\/next\//);
  host.stop();
  await pick(page, fixture('plain.mp4'));
  await page.locator('.picture[data-map-frame]').waitFor();
  expect(await rowsOf(page)).toEqual(rows);
});

test('on plain http it says what is missing, and still analyses, saves and exports', async ({ host, launch }) => {
  const page = await launch(['--host-resolver-rules=MAP trocar.test 127.0.0.1']);
  await page.goto(host.url.replace('127.0.0.1', 'trocar.test'));
  expect(await page.evaluate(() => [isSecureContext, 'VideoDecoder' in window])).toEqual([false, false]);
  await expect(page.getByRole('note')).toContainText('not served securely');
  await expect(page.getByText('the models run on the processor')).toBeVisible();
  await expectAccessible(page);
  await annotate(page, DRAWN_CLIP);
  await press(page, 'Digit1', 'Shift+ArrowRight');
  await settledOn(page, 25);
  await expect(page.locator('.tool-name:visible')).toContainText([/Grasper/, /Hook/]);
  await press(page, 'Digit1');
  await saved(page);
  const rows = await rowsOf(page);
  expect(rows).toContain('tool,Grasper,0,25');

  // Dropped this time, which takes another way where there are no file handles.
  await page.goto(page.url().replace(/#.*/, ''));
  await library(page).waitFor();
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [resolve(DRAWN_CLIP)], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await browser.send('Input.dispatchDragEvent', { type, x: 300, y: 300, data });
  await page.locator('.picture[data-map-frame]').waitFor();
  expect(await rowsOf(page)).toEqual(rows);
});

test('without WebCodecs it says so, and where it cannot start the page is not blank', async ({ host, page }) => {
  await page.addInitScript(() => {
    for (const name of ['VideoFrame', 'VideoDecoder', 'VideoEncoder']) delete window[name];
  });
  await page.goto(host.url);
  await expect(page.getByRole('note')).toContainText('lacks WebCodecs');
  await pick(page, fixture('plain.mp4'));
  await expect(page.getByRole('alert')).toContainText('cannot open a case');

  await page.goto(pathToFileURL(resolve('dist/app/index.html')).href);
  await expect(page.getByRole('heading', { name: 'Trocar is not running' })).toBeVisible();
});
