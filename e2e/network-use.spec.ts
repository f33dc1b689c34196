import { expect } from '@playwright/test';
import { SAMPLE } from '../src/video/sample';
import { analysisWorker, DRAWN_CLIP, fixture, needsRealData, pick, REAL_CLIP, settledOn, test } from './support';

/** Starts the app as on a machine without the data, with a mock in the place of the sample's host. */
async function downloadFromMock(page, path) {
  await page.route('**/sample/*', (route) => route.fulfill({ status: 404 }));
  await page.route(SAMPLE.address, (route) => route.fulfill({ path, headers: { 'access-control-allow-origin': '*' } }));
  await page.goto(process.env.APP_URL);
  await expect(page.locator('.compute')).toContainText('wasm');
  return page.getByRole('button', { name: /Real sample.*Downloads/ });
}

test('opening, playing and analysing ask only for the app’s own files, and the practice case for none', async ({
  page,
  context,
}) => {
  const asked = [];
  context.on('request', (request) => asked.push(request.url()));
  await page.goto(process.env.APP_URL);
  await pick(page, DRAWN_CLIP);
  await page.getByRole('button', { name: 'Play' }).click();
  await settledOn(page, 99);
  // A worker's own request is among them, so workers are watched too.
  expect(asked).toContainEqual(expect.stringMatching(/\.wasm$/));
  const isOwn = (url) => url.replace(/^blob:/, '').startsWith(process.env.APP_URL);
  expect(asked.filter((url) => !isOwn(url) || /drawn|\?/.test(url))).toEqual([]);

  await context.setOffline(true);
  await page.getByRole('button', { name: 'Trocar' }).click();
  await page.getByRole('button', { name: 'Practice case (drawn)' }).click();
  await settledOn(page, 0);
  await expect(page.locator('.position')).toContainText('/ 1:00');
});

test('the browser itself refuses a request to another origin, from the page or a worker', async ({ app, strays }) => {
  // The harness's server stands in for a stranger's.
  const reach = (url) =>
    fetch(url, { mode: 'no-cors' }).then(
      () => 'reached',
      () => 'refused',
    );
  await expect(app.locator('.compute')).toContainText('wasm');
  expect(await app.evaluate(reach, process.env.HARNESS_URL)).toBe('refused');
  expect(await analysisWorker(app).evaluate(reach, process.env.HARNESS_URL)).toBe('refused');
  await expect.poll(() => strays.length).toBeGreaterThan(0);
  await app.close();
  strays.length = 0;
});

test('the sample is downloaded only on a click, and refused if its checksum is wrong', async ({ page, strays }) => {
  const offer = await downloadFromMock(page, fixture('plain.mp4'));
  expect(strays).toEqual([]);
  await offer.click();
  await expect(page.getByRole('alert')).toContainText('does not match its checksum');
  expect(strays.splice(0)).toEqual([SAMPLE.address]);
});

test('the downloaded sample opens', async ({ page, strays }) => {
  needsRealData();
  await (await downloadFromMock(page, REAL_CLIP)).click();
  await settledOn(page, 0);
  expect(strays.splice(0)).toEqual([SAMPLE.address]);
});

test('the sample comes from TROCAR_DATA when it is there', async ({ app }) => {
  needsRealData();
  await app.getByRole('button', { name: /Real sample.*Already on this machine/ }).click();
  await settledOn(app, 0);
  await expect(app.locator('.position')).toContainText('/ 0:32');
});
