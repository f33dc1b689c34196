import { readFileSync } from 'node:fs';
import { chromium, expect } from '@playwright/test';
import { findBrowser } from '../src/cli/browser';
import { caseMenu, exported, library, pick, press, settledOn, test, toLibrary } from './support';

const FAKE_DEVICES = {
  executablePath: findBrowser(),
  args: ['--use-fake-device-for-media-stream=device-count=2', '--use-fake-ui-for-media-stream'],
};
test.use({ launchOptions: FAKE_DEVICES });
// A device does not wait for a busy machine.
test.describe.configure({ lock: '-exclusive-' });

/** The fake device's largest picture is more than two cores can encode beside the model. */
function smallPictures() {
  const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  navigator.mediaDevices.getUserMedia = async ({ video, ...others }) => {
    window.stream = await ask({ ...others, video: { ...video, width: 640, height: 480 } });
    return window.stream;
  };
}

async function preview(page) {
  await page.addInitScript(smallPictures);
  await page.goto(process.env.APP_URL);
  await page.getByRole('button', { name: /^Live source/ }).click();
  await expect(page.locator('.tool-bar .score').first()).toHaveText(/\d%/);
}

const secondsOn = async (page) =>
  Number(/Recording 0:(\d+)/.exec(await page.getByRole('timer').innerText())?.[1] ?? -1);
const reach = (page, seconds) =>
  expect.poll(() => secondsOn(page), { intervals: [50] }).toBeGreaterThanOrEqual(seconds);

async function record(page) {
  await page.getByRole('button', { name: 'Start recording' }).click();
  await reach(page, 0);
}

/** Presses keys, and gives the seconds of the recording between which that was. */
async function pressedAt(page, ...keys) {
  const from = await secondsOn(page);
  await press(page, ...keys);
  return [from - 0.1, (await secondsOn(page)) + 1.1];
}

const expectBetween = (time, [from, to]) =>
  expect(time >= from && time <= to, `${time} in ${from} to ${to}`).toBe(true);

/** The open case's file, once its last frame has been shown. */
async function caseOn(page) {
  await settledOn(page, 0);
  const file = JSON.parse((await exported(page, 0)).buffer);
  await press(page, 'End');
  await settledOn(page, (file.times.frames ?? file.times.length) - 1);
  return file;
}

test('a chosen device is analysed and recorded with its labels, and is then an ordinary case', async ({
  page,
  browser,
}) => {
  await preview(page);
  await page.getByLabel('Device').selectOption({ index: 1 });
  await page.getByLabel('Device').selectOption({ index: 0 });
  await expect(page.getByText('640×480')).toBeVisible();
  expect(await page.evaluate(() => stream.getTracks().map(({ kind, label }) => `${kind} ${label}`))).toEqual([
    'video fake_device_0',
  ]);
  await record(page);
  await reach(page, 1);
  const on = await pressedAt(page, '3', 'Shift+Digit2');
  await reach(page, Math.ceil(on[1]));
  const off = await pressedAt(page, '3', 'Escape', 'Escape', 'Space', 'Enter', 't');
  await page.keyboard.type('Clip 1 slipped');
  await press(page, 'Enter', 't');
  await page.keyboard.type('Unfinished');
  await page.getByRole('button', { name: 'Stop' }).click();

  const { title, times, document, recording } = await caseOn(page);
  expect(await page.evaluate(() => stream.active)).toBe(false);
  expect({ title, ...recording }).toMatchObject({ title: 'Case 1', width: 640, height: 480 });
  expect(document.lanes).toEqual({
    'first/Hook': [expect.objectContaining({ value: 'Hook' })],
    'first/#phase': [expect.objectContaining({ value: 'CalotTriangleDissection', end: times.length })],
  });
  expectBetween(times[document.lanes['first/Hook'][0].start], on);
  expectBetween(times[document.lanes['first/Hook'][0].end] ?? recording.duration, off);
  expect(document.notes.map(({ text }) => text)).toEqual(['Clip 1 slipped', 'Unfinished']);
  await expect(page.getByText('Whole case analysed')).toBeVisible();

  page.on('dialog', (question) => question.accept());
  const [download] = await Promise.all([page.waitForEvent('download'), caseMenu(page, 'Save the recording')]);
  const video = {
    name: download.suggestedFilename(),
    mimeType: 'video/mp4',
    buffer: readFileSync(await download.path()),
  };
  const elsewhere = await browser.newPage();
  await elsewhere.goto(process.env.APP_URL);
  await pick(elsewhere, video);
  expect(await caseOn(elsewhere)).toMatchObject({ recording, times });
  await elsewhere.close();

  await toLibrary(page);
  await page.getByRole('button', { name: 'Delete' }).click();
  await expect(library(page).getByRole('listitem')).toHaveCount(0);
  const left = async () =>
    Array.fromAsync((await (await navigator.storage.getDirectory()).getDirectoryHandle('recorded')).keys());
  expect(await page.evaluate(left)).toEqual([]);
});

for (const killed of ['page', 'browser'])
  test(`a crash of the ${killed} loses at most three seconds of a recording, and no label`, async ({
    browserName: _,
  }, testInfo) => {
    const launch = () => chromium.launchPersistentContext(testInfo.outputPath('profile'), FAKE_DEVICES);
    let context = await launch();
    let page = await context.newPage();
    await preview(page);
    await record(page);
    const on = await pressedAt(page, '1', 't', 'x', 'Enter');
    await reach(page, Math.max(4, Math.ceil(on[1])));
    const { processInfo } = await (await context.browser().newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
    const devtools = await context.newCDPSession(page);
    const shown = await secondsOn(page);
    if (killed === 'page') {
      devtools.send('Page.crash').catch(() => {});
      await page.waitForEvent('crash');
    } else {
      process.kill(processInfo.find(({ type }) => type === 'browser').id, 'SIGKILL');
      await context.close().catch(() => {});
      context = await launch();
    }

    page = await context.newPage();
    await page.goto(process.env.APP_URL);
    await expect(page.getByRole('alert')).toContainText('interrupted. It is in the library as "Case 1"');
    await page.getByRole('button', { name: /^Case 1.*recorded live/ }).click();
    const { times, document, recording } = await caseOn(page);
    // The timer shows whole seconds.
    expect(shown + 1 - recording.duration).toBeLessThanOrEqual(3);
    expect(document.lanes['first/Grasper']).toMatchObject([{ end: times.length }]);
    expectBetween(times[document.lanes['first/Grasper'][0].start], on);
    expect(document.notes).toMatchObject([{ text: 'x' }]);
    await context.close();
  });

test('an unplugged device ends the recording, which another tab has left alone', async ({ page, context }) => {
  await preview(page);
  await record(page);
  await press(page, '2');
  const other = await context.newPage();
  await other.goto(process.env.APP_URL);
  await expect(other.locator('.compute')).toContainText('wasm');
  await reach(page, (await secondsOn(page)) + 1);
  await expect(other.getByRole('alert')).toHaveCount(0);
  await expect(library(other).getByRole('listitem')).toHaveCount(0);
  await other.close();

  const shown = await secondsOn(page);
  await page.evaluate(() => stream.getTracks()[0].stop());
  await expect(page.getByRole('alert')).toContainText('The device was unplugged');
  const { document, recording } = await caseOn(page);
  expect(recording.duration).toBeGreaterThan(shown);
  expect(Object.keys(document.lanes)).toEqual(['first/Bipolar']);
});

test('a full disk refuses a recording, or ends it with its labels kept', async ({ page, context }) => {
  const { origin } = new URL(process.env.APP_URL);
  const devtools = await context.newCDPSession(page);
  const allow = (quotaSize) => devtools.send('Storage.overrideQuotaForOrigin', { origin, quotaSize });
  await preview(page);
  await allow(10_000_000);
  await page.getByRole('button', { name: 'Start recording' }).click();
  await expect(page.getByRole('alert')).toContainText('no room left for Trocar. Nothing was recorded.');

  await allow(undefined);
  await preview(page);
  await record(page);
  await press(page, '4');
  await reach(page, 2);
  await allow((await page.evaluate(() => navigator.storage.estimate())).usage);
  await expect(page.getByRole('alert')).toContainText(/no room left.*kept as "Case 1"/);
  expect(Object.keys((await caseOn(page)).document.lanes)).toEqual(['first/Scissors']);
  await press(page, 'a', 'c');
  await expect(page.locator('.saved')).toHaveText('Saved');
});
