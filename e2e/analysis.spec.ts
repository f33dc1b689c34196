import { expect } from '@playwright/test';
import { posesAt, writeScript } from '../src/practice/script';
import {
  analysisWorker,
  coloursAt,
  DRAWN_CLIP,
  fixture,
  largestGap,
  needsRealData,
  pick,
  picture,
  REAL_CLIP,
  settledOn,
  stepTo,
  test,
  trocar,
} from './support';

// So that the lock of one test does not hold back the others.
test.describe.configure({ mode: 'parallel' });

const names = (page) => page.locator('.tool-name:visible');
const percentages = async (page) => (await page.locator('.tool-bar .score').allTextContents()).map(Number.parseFloat);

/** Records what is on screen at each change. */
function watch(page) {
  return picture(page).evaluateHandle((element) => {
    const seen = [];
    new MutationObserver(() => {
      const named = [...element.querySelectorAll('.tool-name:not([hidden])')].map(
        (name) => name.textContent.split(',')[0],
      );
      seen.push({
        ...element.dataset,
        named,
        provisional: [...document.querySelectorAll('.badges .badge')].some(
          (badge) => badge.textContent === 'Provisional' && !badge.hidden,
        ),
      });
    }).observe(element, { attributes: true });
    return seen;
  });
}

test('each tool is named and lit where it is, at any size of window @both', async ({ app, backend }) => {
  await app.getByRole('button', { name: 'Practice case' }).click();
  await expect(app.getByRole('heading', { name: /drawn, not real/ })).toBeVisible();
  await expect(app.locator('.compute')).toContainText(backend === 'wasm' ? 'wasm' : 'WebGPU (software adapter)');
  await stepTo(app, 200);
  await expect(names(app)).toHaveText([/^Grasper, \d+%$/, /^Hook, \d+%$/]);
  const tips = posesAt(writeScript(1), 200).map(({ x, y }) => [x / 854, y / 480]);

  for (const size of [
    { width: 1500, height: 700 },
    { width: 760, height: 900 },
  ]) {
    await app.setViewportSize(size);
    const peaks = await names(app).evaluateAll((all) =>
      all.map(({ style }) => [style.left, style.top].map((place) => Number.parseFloat(place) / 100)),
    );
    expect(largestGap(peaks.flat(), tips.flat())).toBeLessThan(0.1);
    const points = [...peaks, [0.5, 0.95]];
    const afterToggling = async (count) => {
      await app.keyboard.press('h');
      await expect(names(app)).toHaveCount(count);
      await app.waitForTimeout(200);
      return coloursAt(app, points);
    };
    const tinted = (colour, over) => colour.map((level, channel) => 0.3 * level + 0.7 * over[channel]);
    // The picture is drawn in a worker, which can be behind the names in either look.
    await expect(async () => {
      const [bare, lit] = [await afterToggling(0), await afterToggling(2)];
      const expected = [tinted(bare[0], [0x56, 0xb4, 0xe9]), tinted(bare[1], [0x1f, 0xc9, 0x99]), bare[2]];
      expect(largestGap(lit.flat(), expected.flat())).toBeLessThan(25);
    }).toPass({ timeout: 120_000 });
  }
});

test('a black frame shows no tool, one tool can be shown alone, and opacity 0 leaves the picture bare', async ({
  app,
}) => {
  await pick(app, DRAWN_CLIP);
  await settledOn(app, 0);
  await stepTo(app, 79);
  await expect(names(app)).toHaveCount(2);
  await app.keyboard.press('ArrowRight');
  await settledOn(app, 80);
  await expect(names(app)).toHaveCount(0);
  expect(await percentages(app)).toEqual(Array(7).fill(0));

  await stepTo(app, 0);
  const points = posesAt(writeScript(1), 150).map(({ x, y }) => [x / 854, y / 480]);
  const lit = await coloursAt(app, points);
  await app.getByLabel('Opacity').fill('0');
  await expect.poll(async () => largestGap((await coloursAt(app, points))[0], lit[0])).toBeGreaterThan(20);
  const bare = await coloursAt(app, points);
  await app.getByLabel('Opacity').fill('0.7');
  await app.getByRole('button', { name: /^Hook/ }).click();
  await expect(names(app)).toHaveText([/^Hook/]);
  await expect
    .poll(async () => largestGap((await coloursAt(app, points)).flat(), [...bare[0], ...lit[1]]))
    .toBeLessThan(12);
});

test('the timeline fills in the background, and can be stopped and resumed', async ({ app }) => {
  await app.getByRole('button', { name: 'Practice case' }).click();
  await app.locator('.analysis').getByRole('button', { name: 'Cancel' }).click();
  await expect(app.locator('.compute')).toContainText('idle');
  await app.getByRole('button', { name: 'Resume' }).click();
  await expect(app.getByText('Whole case analysed')).toBeVisible({ timeout: 120_000 });
  // How bright each tool's hatching is, eight seconds in. The phase lane is above them.
  const lanes = await app.locator('.track canvas').evaluate((canvas) =>
    [...document.querySelectorAll('.lane-names li')].slice(1, 8).map((name) =>
      Math.max(
        ...canvas
          .getContext('2d')
          .getImageData(
            (canvas.width * 8) / 60,
            name.getBoundingClientRect().top - canvas.getBoundingClientRect().top + 2,
            12,
            1,
          )
          .data.filter((_, byte) => byte % 4 === 1),
      ),
    ),
  );
  expect(lanes.map((level) => level > 120)).toEqual([true, false, true, false, false, false, false]);
});

test('playback outruns a slow model, marks it provisional, and draws no stale map @webgpu', async ({ app }) => {
  await pick(app, DRAWN_CLIP);
  await settledOn(app, 0);
  // Holds every result back, as a slow GPU would.
  await analysisWorker(app).evaluate(() => {
    const { mapAsync } = GPUBuffer.prototype;
    GPUBuffer.prototype.mapAsync = async function (...args) {
      await new Promise((resolve) => setTimeout(resolve, 600));
      return mapAsync.apply(this, args);
    };
  });
  const watching = await watch(app);
  await app.keyboard.press('Space');
  await settledOn(app, 99);
  const seen = await watching.jsonValue();
  expect(seen.filter(({ frame, mapFrame }) => mapFrame !== '' && Math.abs(frame - mapFrame) > 5)).toEqual([]);
  const unmapped = seen.filter(({ mapFrame }) => mapFrame === '');
  expect(unmapped.flatMap(({ named }) => named)).toEqual([]);
  expect(unmapped.some(({ provisional }) => provisional)).toBe(true);
  await expect(app.locator('.badges').getByText('Provisional')).toBeHidden();
});

test('a lost GPU hands over to wasm, with the same results @webgpu', async ({ app }) => {
  await pick(app, DRAWN_CLIP);
  await settledOn(app, 0);
  await analysisWorker(app).evaluate(() => _tfengine.backend.device.destroy());
  await stepTo(app, 27);
  await expect(app.locator('.compute')).toContainText('wasm');
  await expect(app.getByText('Whole case analysed')).toBeVisible();
  await expect(app.getByRole('alert')).toHaveCount(0);
  const { lines } = await trocar('analyze', DRAWN_CLIP, '--every', '27', '--backend', 'wasm');
  expect(await percentages(app)).toEqual(Object.values(lines[1].scores).map((score) => Math.round(100 * score)));
});

test('with only a software adapter, the app chooses wasm @webgpu', async ({ page }) => {
  await page.goto(process.env.APP_URL);
  await expect(page.locator('.compute')).toContainText('wasm');
});

test('a second recording gets its own results', async ({ app }) => {
  await pick(app, fixture('long.mp4'));
  await settledOn(app, 0);
  await app.keyboard.press('Space');
  await pick(app, DRAWN_CLIP);
  await expect(app.getByRole('heading', { name: 'Case 2' })).toBeVisible();
  await settledOn(app, 0);
  await expect(names(app)).toHaveText([/^Grasper/, /^Hook/]);
  await expect(app.getByText('Whole case analysed')).toBeVisible();
  await expect(app.getByRole('alert')).toHaveCount(0);
});

test('the real clip plays with its bag, grasper and irrigator named', { lock: '-exclusive-' }, async ({ app }) => {
  needsRealData();
  await pick(app, REAL_CLIP);
  await settledOn(app, 0);
  const watching = await watch(app);
  await app.getByLabel('Speed').selectOption('4');
  await app.keyboard.press('Space');
  await expect(picture(app)).toHaveAttribute('data-frame', '799');
  const named = (await watching.jsonValue()).flatMap((view) => view.named);
  expect([...new Set(named)]).toEqual(expect.arrayContaining(['Specimen bag', 'Grasper', 'Irrigator']));
});
