import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect } from '@playwright/test';
import { tripletTable } from '../src/testing/operations';
import { expectAccessible, tabTo } from './accessible';
import { confirmation, downloadedBy } from './pictures';
import { DRAWN_CLIP, fixture, library, pick, picture, press, saved, settledOn, test, toLibrary } from './support';

const file = (name, text) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });
const region = (page, name) => page.getByRole('region', { name, exact: true });
const button = (page, name) => page.getByRole('button', { name, exact: true });
const run = (...args) => promisify(execFile)(process.execPath, ['dist/cli/trocar.js', ...args]);
const MARKUP = '<img src=x onerror=alert(1)> bleeding';
// A bag, and later a clipper, in the Calot triangle dissection.
const planted = (second) => (second >= 100 && second < 110 && '12') || (second >= 200 && second < 212 && '79');

/** For the drawn clip's hundred frames. */
const LABELS = `kind,label,start_frame,end_frame
phase,CalotTriangleDissection,0,75
phase,ClippingCutting,75,100
tool,Hook,0,70
tool,Clipper,78,100
note,${MARKUP},30,31
`;

async function openLabelled(page) {
  await pick(page, [
    { name: 'op.mp4', mimeType: 'video/mp4', buffer: await readFile(DRAWN_CLIP) },
    file('op.csv', LABELS),
  ]);
  await page.getByRole('dialog').getByRole('button', { name: 'Import' }).click();
  await page.getByText('Whole case analysed').waitFor();
  await button(page, 'Review').click();
}

test('from an empty library and by keyboard, a surgeon ticks the safety view and saves a summary that stands alone', async ({
  app: page,
  browser,
}, info) => {
  await expectAccessible(page);
  await openLabelled(page);
  await expect(region(page, 'Chapters').getByRole('button')).toHaveText([
    /Calot triangle dissection0:00 · 3 s Reviewed/,
    /Clipping and cutting0:03/,
  ]);
  await expect(region(page, 'Chapters').locator('img')).toHaveCount(2);
  await expectAccessible(page);

  await press(page, 'Shift+V');
  await tabTo(page, region(page, 'Before the clipper').getByRole('button', { name: '0:01' }));
  await press(page, 'Enter');
  // Two seconds before frame 78.
  await settledOn(page, 28);
  await expect(page.locator('.tool-name:visible')).toHaveCount(0);
  await tabTo(page, page.getByLabel('lower third'));
  await press(page, ' ', 'Tab', 'Tab', 'Enter');
  await expect(button(page, 'Safety 1/3')).toBeVisible();
  await expectAccessible(page);
  await saved(page);

  await press(page, 'Shift+G');
  await expect(page.getByRole('dialog')).toContainText('No percentiles: it is too short');
  await press(page, 'Escape', 'Shift+R');
  await expect(page.locator('.its-stills img')).toHaveCount(2);
  await expect(button(page, 'Export')).toBeDisabled();
  await expect(confirmation(page)).toBeEnabled();
  await expectAccessible(page);
  await tabTo(page, confirmation(page));
  const summary = await downloadedBy(page, () => press(page, ' ', 'Tab', 'Tab', 'Enter'));
  expect(summary.name).toBe('Case 1-summary.html');

  await writeFile(info.outputPath('summary.html'), summary.buffer);
  const elsewhere = await browser.newContext({ offline: true });
  const reader = await elsewhere.newPage();
  await reader.goto(pathToFileURL(info.outputPath('summary.html')).href);
  await expect(reader.getByRole('row', { name: 'lower third' })).toContainText('Seen');
  await expect(reader.getByRole('row', { name: 'Two structures' })).toContainText('Not ticked');
  await expect(reader.getByRole('cell', { name: MARKUP })).toBeVisible();
  expect(
    await reader.locator('img').evaluateAll((images) => images.map(({ alt, naturalWidth }) => naturalWidth > 0 && alt)),
  ).toEqual(['0:03 · Clipper first seen', '0:01 · The chosen view']);
  await expectAccessible(reader);
  await elsewhere.close();
});

test("a summary's stills have the privacy defaults and the case's masks", async ({ app: page }) => {
  await openLabelled(page);
  await press(page, 'Shift+V');
  await button(page, 'Use this frame').click();
  const look = async () => {
    await press(page, 'Shift+R');
    await expect(confirmation(page)).toBeEnabled();
    const image = page.frameLocator('iframe').getByAltText('The chosen view');
    const row = await image.evaluate(async (still) => {
      await still.decode();
      const pen = new OffscreenCanvas(still.naturalWidth, still.naturalHeight).getContext('2d');
      pen.drawImage(still, 0, 0);
      const { width, height } = pen.canvas;
      return [...pen.getImageData(0.3 * width, 0.5 * height, 0.4 * width, 1).data].filter(
        (_, index) => index % 4 === 1,
      );
    });
    await press(page, 'Escape');
    return {
      brightest: Math.max(...row),
      steepest: Math.max(...row.slice(2).map((level, x) => Math.abs(level - row[x]))),
    };
  };
  const plain = await look();
  await press(page, 'a', 'Shift+O', 'Shift+ArrowRight', 'Shift+O', 'a');
  expect((await look()).steepest).toBeLessThan(plain.steepest / 3);

  await press(page, 'Shift+T');
  const { x, y, width, height } = await page.getByRole('dialog').locator('img').boundingBox();
  await page.mouse.move(x + 0.2 * width, y + 0.3 * height);
  await page.mouse.down();
  await page.mouse.move(x + 0.8 * width, y + 0.7 * height, { steps: 3 });
  await page.mouse.up();
  await press(page, 'Escape');
  expect(plain.brightest).toBeGreaterThan(50);
  expect((await look()).brightest).toBeLessThan(5);
});

test('a library is searched, and a case is set among the others by its figures, its moments and side by side', async ({
  app: page,
}) => {
  await pick(
    page,
    [1, 2, 3].map((seed) => file(`VID0${seed}.csv`, tripletTable(seed, seed === 2 ? planted : undefined))),
  );
  await expect(library(page).getByRole('listitem')).toHaveCount(3);
  await page.getByRole('searchbox').fill('clipper outside clipping and cutting');
  await expect(library(page).getByRole('listitem')).toHaveText([/Case 2.*3:20 for 12 sReviewed/]);
  await expectAccessible(page);
  await page.getByRole('button', { name: '3:20 for' }).click();
  await expect(picture(page)).toHaveAttribute('data-frame', '5000');

  await region(page, 'Key moments').getByRole('button', { name: 'Unusual' }).filter({ hasText: '1:40' }).click();
  await expect(page.locator('.position')).toContainText(/1:3[7-9] \//);
  await expect(button(page, 'Pause')).toBeVisible();
  await press(page, ']');
  await expect(page.locator('.position')).toContainText(/3:1[7-9] \//);
  await press(page, ' ', 'Shift+G');
  const calot = page.getByRole('row', { name: 'Calot triangle dissection' }).first();
  await expect(calot).toContainText(/5:00\d+(st|nd|rd|th)13:47.*5:00Reviewed/);
  await expect(calot.getByRole('img')).toHaveAccessibleName(/^3 of your operations/);
  await expectAccessible(page);
  const text = String((await downloadedBy(page, () => button(page, 'Export all cases as CSV').click())).buffer);
  expect(
    text.match(/^.*,in_phase,Clipper,CalotTriangleDissection,\d+/gm).map((row) => row.replace(/,.*,/, ' ')),
  ).toEqual(['Case 1 0', 'Case 2 12', 'Case 3 0']);

  await press(page, 'Escape', 'End', 'Shift+K');
  await expect(
    page.getByRole('dialog').getByRole('button', { name: /^Case \d at 15:\d\d Gallbladder retraction/ }),
  ).toHaveCount(2);
  await expectAccessible(page);

  await press(page, 'Escape');
  await toLibrary(page);
  await openLabelled(page);
  await press(page, 'Shift+B');
  await page.keyboard.type('case 3');
  await press(page, 'Tab', 'Enter');
  await expect(page.getByRole('navigation', { name: 'Phases' }).getByRole('button').nth(2)).toHaveText(
    'Clipping and cutting0:01 | 1:30',
  );
  await press(page, ']', ']');
  const own = region(page, 'Case 4');
  await expect(own.locator('canvas')).toHaveAttribute('data-frame', '75');
  await expect(region(page, 'Case 3')).toContainText('6:00 / 16:00');
  await press(page, ' ');
  await expect(own).toContainText('Waiting for the other');
  await expect(own.locator('canvas')).toHaveAttribute('data-frame', '99');
  await expectAccessible(page);

  // A search sees an edit, and forgets a deleted case.
  await press(page, 'Escape', 't');
  await page.keyboard.type('Stone spilled\n');
  await toLibrary(page);
  await page.getByRole('searchbox').fill('stone during calot');
  await expect(library(page).getByRole('listitem')).toHaveText([/Case 4.*Stone spilled/]);
  page.once('dialog', (dialog) => dialog.accept());
  await button(page, 'Delete').click();
  await expect(library(page)).toContainText('Nothing in the library answers that');
});

test('a recording that may start late gets percentiles once its start is confirmed', async ({ app: page }) => {
  const rows = tripletTable(1)
    .replace(/^(\d+),0,/gm, '$1,,')
    .trim()
    .split('\n');
  // Its first half minute is gone, and what is left of the preparation is unlabelled.
  const cut = [rows[0], ...rows.slice(31).map((row, second) => row.replace(/^\d+/, second))];
  await pick(page, file('VID01.csv', cut.join('\n')));
  await button(page, 'Figures').click();
  await expect(page.getByRole('dialog')).toContainText('may start late');
  await page.getByRole('button', { name: 'Yes, it does' }).click();
  await expect(page.getByRole('row', { name: 'Length', exact: false }).first()).toContainText(/15:30\d+(st|nd|rd|th)/);
});

test('a link reopens its frame, even if the recording must be chosen again, and a broken one says why', async ({
  app: page,
  context,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await pick(page, fixture('plain.mp4'));
  await settledOn(page, 0);
  await press(page, 'Shift+ArrowRight', 'ArrowRight', 'Shift+L');
  await page.getByText('Link copied').waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await press(page, 'Home', 'a');
  await settledOn(page, 0);
  await page.goto(link);
  await settledOn(page, 26);

  await press(page, 'Home');
  await toLibrary(page);
  await page.goto('about:blank');
  await page.goto(link);
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Choose the file').click()]);
  await chooser.setFiles(fixture('plain.mp4'));
  await settledOn(page, 26);

  await page.goto(`${link}000`);
  await expect(page.getByRole('alert')).toContainText('That link is to frame "26000"');
  await page.goto(link.replace('#', '#0'));
  await expect(page.getByRole('alert')).toContainText('a case that this browser does not have');
});

test('an image that stays up for long gets its heat map while it plays', async ({ app: page }) => {
  const buffer = await readFile(fixture('drawn-1.png'));
  await pick(
    page,
    Array.from({ length: 20 }, (_, number) => ({ name: `${number}.png`, mimeType: 'image/png', buffer })),
  );
  await page.getByLabel('Images each second').fill('0.01');
  await press(page, 'Enter');
  await page.getByText('Whole case analysed').waitFor();
  await button(page, 'Play').click();
  const timeline = page.getByRole('slider', { name: 'Timeline' });
  await timeline.click({ position: { x: 0.76 * (await timeline.boundingBox()).width, y: 5 } });
  await settledOn(page, 15);
  await expect(button(page, 'Pause')).toBeVisible();
});

test.describe('on a tablet', () => {
  test.use({ viewport: { width: 820, height: 1180 }, hasTouch: true, isMobile: true });

  test('the tour leads through the practice case by touch, and nothing runs off the screen', async ({ app: page }) => {
    await page.getByRole('button', { name: 'Take the one-minute tour' }).tap();
    for (const title of [
      'Tools, and where',
      'The whole case',
      'What happened',
      'Take it with you',
      'Three more screens',
      'Now your own',
    ]) {
      const step = page.getByRole('dialog', { name: title });
      await expect(page.locator('.driver-active-element')).toBeInViewport();
      await step.getByRole('button', { name: /Next|Done/ }).tap();
    }
    await expect(page.getByRole('dialog')).toHaveCount(0);
    for (const name of ['Play', 'Summary', 'List the keys'])
      await expect(button(page, name)).toBeInViewport({ ratio: 1 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(820);
  });
});

test('trocar report and trocar figures give the same from label files', async ({ backend: _ }, info) => {
  const [whole, part, bad, out] = ['VID01.csv', 'VID02.csv', 'VID03.csv', 'op.html'].map((name) =>
    info.outputPath(name),
  );
  await Promise.all([
    writeFile(whole, tripletTable(2, planted)),
    writeFile(part, LABELS),
    writeFile(bad, 'Frame,Phase\n0,9'),
  ]);
  const { stdout: html } = await run('report', whole);
  expect(html).toMatch(/<td>1:40–1:5\d<\/td><td>[^<]*specimen bag/);
  expect(html).toMatch(/<td>Calot triangle dissection<\/td><td>5:00<\/td><td>13:47<\/td><td>\d+\w\w<\/td><td>Reviewed/);
  expect(html).not.toContain('VID01');

  const withStills = ['report', part, '--no-model', '--video', DRAWN_CLIP, '--out', out];
  await expect(run(...withStills)).rejects.toThrow('run this again with --checked');
  expect([out, info.outputPath('op-strip.png')].map(existsSync)).toEqual([false, true]);
  await run(...withStills, '--checked');
  const written = await readFile(out, 'utf8');
  expect(written.match(/<img src="?\w+/g)).toEqual(['<img src="data']);
  expect(written).toContain('No percentiles');

  await mkdir(info.outputPath('b'));
  await writeFile(info.outputPath('b/VID01.csv'), LABELS);
  const { code, stdout, stderr } = await run('figures', info.outputDir).catch((failure) => failure);
  expect([code, stderr]).toEqual([1, expect.stringContaining('VID03')]);
  expect(stdout).toMatch(/\/VID01,length,,,960,s,,no,\d+$/m);
  expect(stdout).toMatch(/^b\/VID01,length,,,4,s,,no,$/m);
  expect(stdout).toMatch(/^VID02,time,Hook,,2.8,s,reviewed,no,$/m);
});
