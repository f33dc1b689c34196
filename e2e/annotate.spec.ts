import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { unzipSync } from 'fflate';
import { expectAccessible, tabTo } from './accessible';
import { confirmed } from './pictures';
import {
  annotate,
  DRAWN_CLIP,
  exported,
  fixture,
  pick,
  pickByKey,
  picture,
  press,
  rowsOf,
  saved,
  settledOn,
  stepTo,
  test,
} from './support';

const analysed = (page) => expect(page.getByText('Whole case analysed')).toBeVisible();
const selected = (page) => page.locator('.inspector .selected');
const textFile = (name, text) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });
const toolRows = async (page) => (await rowsOf(page)).filter((row) => row.startsWith('tool'));

/** Where a frame of plain.mp4 lies on a lane. */
async function pointOn(page, lane, frame) {
  const { x, width } = await page.locator('.track').boundingBox();
  const { y, height } = await page.locator('.lane-names li').nth(lane).boundingBox();
  return [x + (width * frame) / 75, y + height / 2];
}

async function withSlowSeeks(page, work) {
  const player = page.workers().find((worker) => worker.url().includes('player.worker'));
  const stalled = player.evaluate(() => {
    for (const end = Date.now() + 1500; Date.now() < end; );
  });
  await work();
  await stalled;
}

test('the whole job by keyboard: open, accept, correct, reload, export, import', async ({ app, browser }) => {
  await expect(app.locator('.compute')).toContainText('wasm');
  await pickByKey(app, 'Control+o', DRAWN_CLIP);
  await analysed(app);
  await press(app, 'a', 'ArrowDown', 'ArrowDown');
  await expect(selected(app)).toHaveText('Proposed: frames 0 to 79');
  await press(app, 'Enter');
  await expect(selected(app)).toHaveText('Accepted from the model: frames 0 to 79');
  await stepTo(app, 60);
  await press(app, 'o', 'r', 'w');
  await expect(selected(app)).toHaveText('Set by a person: frames 1 to 61');
  await press(app, 'Escape', 'Shift+Enter');
  await expect(app.locator('.reviewed')).toContainText('61% reviewed');
  await press(app, 'i', 'Shift+Digit2');
  await stepTo(app, 70);
  await press(app, 'o', '4', 'u', 't');
  await app.keyboard.type('Cut, "late"');
  await expectAccessible(app);
  await press(app, 'Enter', 'Escape', 'End');
  await settledOn(app, 99);
  await press(app, 'Control+k');
  await app.keyboard.type('accept up to');
  await press(app, 'Enter');
  await expect(app.locator('.reviewed')).toHaveText('All reviewed');
  await saved(app);

  await app.reload();
  await expect(app.getByRole('dialog', { name: 'Choose the recording again' })).toBeVisible();
  await pickByKey(app, 'Enter', DRAWN_CLIP);
  await expect(app.locator('.reviewed')).toHaveText('All reviewed');
  const expected = [
    'tool,Grasper,0,80',
    'tool,Hook,1,62',
    'tool,Scissors,60,71',
    'phase,CalotTriangleDissection,60,61',
    'unsure,Unsure,60,71',
    'note,"Cut, ""late""",60,71',
  ];
  expect(await rowsOf(app)).toEqual(expected);
  const table = await exported(app);

  await press(app, ...Array(15).fill('Control+z'));
  expect(await rowsOf(app)).toEqual(['unreviewed,Unreviewed,0,100']);
  await press(app, ...Array(15).fill('Control+Shift+z'));
  expect(await rowsOf(app)).toEqual(expected);

  const elsewhere = await browser.newPage();
  await elsewhere.goto(process.env.APP_URL);
  await pick(elsewhere, [{ name: 'copy.mp4', mimeType: 'video/mp4', buffer: readFileSync(DRAWN_CLIP) }, table]);
  await expect(elsewhere.getByRole('dialog')).toContainText('Interval table: 5 spans, 4 labels, 1 note');
  await press(elsewhere, 'Enter');
  expect((await exported(elsewhere)).buffer).toEqual(table.buffer);
  await press(elsewhere, 'Control+z');
  expect(await rowsOf(elsewhere)).toEqual(['unreviewed,Unreviewed,0,100']);
  await elsewhere.close();
});

test('the mouse draws, moves, resizes and selects, and a phase trims its neighbours', async ({ app }) => {
  await annotate(app, fixture('plain.mp4'));
  await press(app, 'b');
  const drag = async (row, from, to) => {
    await app.mouse.move(...(await pointOn(app, row, from)));
    await app.mouse.down();
    await app.mouse.move(...(await pointOn(app, row, to)), { steps: 4 });
    await app.mouse.up();
  };
  await drag(3, 10, 30);
  await drag(3, 20, 25);
  await drag(3, 35, 50);
  await drag(3, 15, 12);
  await expect(selected(app)).toHaveText('Set by a person: frames 12 to 49');
  await stepTo(app, 30);
  await app.getByRole('button', { name: 'Split' }).click();
  await app.getByRole('button', { name: 'Reject' }).click();
  await drag(3, 60, 70);
  await drag(3, 20, 20);
  await app.getByRole('menuitem', { name: 'Edit' }).click();
  await app.getByRole('menuitem', { name: 'Merge with the next' }).click();
  await expect(selected(app)).toHaveText('Set by a person: frames 12 to 69');

  await drag(0, 1, 60);
  await app.keyboard.down('Shift');
  await drag(5, 20, 40);
  await app.keyboard.up('Shift');
  await app.getByRole('button', { name: 'Clipping and cutting' }).click();
  expect((await rowsOf(app)).slice(1)).toEqual([
    'phase,Preparation,1,20',
    'tool,Hook,12,70',
    'phase,ClippingCutting,20,40',
    'phase,Preparation,40,60',
  ]);
});

test.describe('on a tablet', () => {
  test.use({ viewport: { width: 1180, height: 820 }, hasTouch: true, isMobile: true });

  test('fingers draw, resize, scroll and pinch on the timeline, and place a box', async ({ app, context }) => {
    const devtools = await context.newCDPSession(app);
    /** Each finger's start and end. */
    const swipe = async (...fingers) => {
      const touch = (type, share) => {
        const between = ([from, to], axis) => from[axis] + share * (to[axis] - from[axis]);
        const touchPoints = fingers.map((finger, id) => ({ id, x: between(finger, 0), y: between(finger, 1) }));
        return devtools.send('Input.dispatchTouchEvent', { type, touchPoints });
      };
      await touch('touchStart', 0);
      // It rests at the end, or the browser would take it for a fling and spend the next tap on stopping that.
      for (const share of [0.25, 0.5, 0.75, 1]) await touch('touchMove', share);
      await app.waitForTimeout(100);
      await devtools.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    };
    const along = (lane, from, to) => Promise.all([pointOn(app, lane, from), pointOn(app, lane, to)]);
    await annotate(app, fixture('plain.mp4'));
    // The layout can shift when the progress bar goes.
    await analysed(app);
    await app.getByRole('button', { name: 'Blind' }).tap();
    await swipe(await along(3, 10, 30));
    await swipe(await along(3, 29, 50));
    await expect(selected(app)).toHaveText('Set by a person: frames 10 to 49');
    // A tap that slips a little moves the playhead, and not the interval.
    await swipe(await along(3, 30.2, 30.7));
    await expect(picture(app)).toHaveAttribute('data-frame', '30');

    await app.locator('.diagram').getByRole('button', { name: 'Hook' }).tap();
    const across = async (...points) => {
      const { x, y, width, height } = await picture(app).boundingBox();
      return points.map(([right, down]) => [x + right * width, y + down * height]);
    };
    const sides = () => app.getByLabel(/^Box: /).evaluateAll((all) => all.map(({ value }) => Math.round(value)));
    await swipe(await across([0.2, 0.2], [0.5, 0.5]));
    await expect.poll(sides).toEqual([20, 20, 50, 50]);
    // Beside the corner, and not on it.
    await swipe(await across([0.52, 0.52], [0.7, 0.8]));
    await expect.poll(sides).toEqual([20, 20, 70, 80]);
    await expectAccessible(app);

    // Spread to twice as wide about frame 30, which puts frame 45 where 60 was.
    await swipe(await along(5, 20, 10), await along(5, 40, 50));
    await app.touchscreen.tap(...(await pointOn(app, 5, 61)));
    await expect(picture(app)).toHaveAttribute('data-frame', '45');
    await swipe([await pointOn(app, 6, 20), await pointOn(app, 1, 20)]);
    await expect.poll(() => app.locator('.timeline').evaluate(({ scrollTop }) => scrollTop)).toBeGreaterThan(0);
    expect(await toolRows(app)).toEqual(['tool,Hook,10,50']);
  });
});

test('a graph and its boxes are made by keyboard alone', async ({ app }) => {
  await annotate(app, fixture('plain.mp4'));
  await press(app, 'b');
  await withSlowSeeks(app, () => app.keyboard.type('d/hook dissect gallb'));
  await expect(app.getByLabel('Add to the scene graph')).toHaveValue('hook dissect gallb');
  await press(app, 'Enter');
  await tabTo(app, app.locator('.diagram').getByRole('button', { name: 'Hook', exact: true }));
  await press(app, 'Enter');
  await tabTo(app, app.getByRole('button', { name: 'Add a box' }));
  await press(app, 'Enter');
  await tabTo(app, app.getByLabel('Box: right'));
  await app.keyboard.type('90,5\n');
  await tabTo(app, app.getByRole('button', { name: 'Link' }));
  const { document } = JSON.parse((await exported(app, 0)).buffer);
  expect(document.relations).toHaveLength(1);
  expect(document.keyFrames).toMatchObject([{ frame: 0, left: 0.35, right: 0.905 }]);
});

test('a tool is labelled during playback, and its interval loops', async ({ app }) => {
  await annotate(app, fixture('long.mp4'));
  await press(app, 'b', 'Space');
  const frame = async () => Number(await picture(app).getAttribute('data-frame'));
  await expect.poll(frame).toBeGreaterThan(1);
  await press(app, '5');
  await expect(app.locator('.saved')).toHaveText('Labelling…');
  await expect.poll(frame).toBeGreaterThan((await frame()) + 3);
  await press(app, '5', '[');
  await expect(app.getByRole('button', { name: 'Pause' })).toBeVisible();
  const [start, last] = (await selected(app).innerText()).match(/\d+/g).map(Number);
  expect(start).toBeGreaterThan(1);
  expect(last - start).toBeGreaterThan(2);

  await press(app, 'l');
  await expect.poll(frame, { intervals: [30] }).toBe(last);
  await expect.poll(frame, { intervals: [30] }).toBe(start);
  await press(app, 'Space');
  expect(await toolRows(app)).toEqual([`tool,Clipper,${start},${last + 1}`]);
});

test('the queue leads through every doubt, and raises a label that the model contradicts', async ({ app }) => {
  await annotate(app, DRAWN_CLIP);
  await analysed(app);
  for (const left of [2, 1]) {
    await press(app, 'n');
    await expect(app.locator('.doubt')).toContainText(`${left} in the queue`);
    await press(app, 'Enter');
  }
  await press(app, 'n');
  await expect(app.getByText('No doubts are left')).toBeVisible();
  await stepTo(app, 60);
  await press(app, '3', 'n');
  await expect(app.locator('.inspector')).toContainText(/Hook.*L-shaped.*the model disagrees with your label/);
  await expectAccessible(app);

  await app.getByRole('button', { name: 'Accept all' }).click();
  await expect(app.getByRole('region', { name: 'phases' })).toContainText('All decided');
  expect(await rowsOf(app)).toContainEqual(expect.stringMatching(/^phase,\w+,0,/));
});

test('an export leaves proposals out unless asked, and says what it cannot hold', async ({ app }) => {
  await annotate(app, DRAWN_CLIP);
  await analysed(app);
  await stepTo(app, 30);
  await press(app, 'Shift+Enter', 'Shift+Digit1', 'Control+e');
  await app.getByLabel('Cholec80 tool table').check();
  await expect(app.getByRole('dialog')).toContainText(
    /proposals are not in it.*cannot hold this case's phases.*2.76 s of the recording is unreviewed/,
  );
  await app.getByLabel('Include unreviewed proposals').check();
  await expectAccessible(app);
  const [download] = await Promise.all([
    app.waitForEvent('download'),
    app.getByRole('button', { name: 'Export', exact: true }).click(),
  ]);
  expect(readFileSync(await download.path(), 'utf8')).toContain('\n75\t1\t0\t1\t');
  expect(String((await exported(app, 2)).buffer)).toMatch(/\n0\t.*\n25\t.*\n$/);
  expect(String((await exported(app, 11)).buffer)).toMatch(/\n75\t0\.9\d*\t0\.0/);
  await press(app, 'Control+e', ...Array(12).fill('ArrowDown'), 'Enter');
  const folder = unzipSync((await confirmed(app)).buffer);
  expect(Object.keys(folder)).toEqual(['labels.csv', '000000.jpg', '000025.jpg']);
  expect(new TextDecoder().decode(folder['labels.csv'])).toContain('000025.jpg,25,1,,1,0,1,0,0,0,0');
});

test('labels follow the vocabulary, and hostile names stay text', async ({ app }) => {
  const hostile = '<img src=x onerror=alert(1)>';
  await annotate(app, DRAWN_CLIP);
  await analysed(app);
  await press(app, 'ArrowDown', 'ArrowDown', 'Enter', 'ArrowUp', 'ArrowUp', 'Enter', 'v');
  await app.getByLabel('Hook: name').fill('grasper');
  await press(app, 'Enter');
  await expect(app.getByRole('alert')).toContainText('There is a label called "grasper" already');
  await expectAccessible(app);
  await app.getByLabel('Hook: name').fill(hostile);
  await press(app, 'Enter');
  await app.getByLabel(`${hostile}: colour`).fill('#123456');
  await app.getByRole('button', { name: 'Remove Grasper' }).click();
  await app.getByLabel('New tool').fill('=1+1');
  await press(app, 'Enter');
  await app.getByLabel('=1+1: definition').fill('<b>Sum</b>');
  await press(app, 'Escape', 'Escape', 'i', '7');
  await expect(app.locator('.inspector')).toContainText('=1+1<b>Sum</b>');
  await expect(app.locator('.tool-name', { hasText: hostile })).toHaveCSS('background-color', 'rgb(18, 52, 86)');
  await expect(app.locator('main img, main b')).toHaveCount(0);
  expect(await toolRows(app)).toEqual([`tool,${hostile},0,80`, `tool,"'=1+1",0,1`]);
});

test('an import maps unknown names, and a second person is compared and settled', async ({ app }) => {
  await annotate(app, DRAWN_CLIP);
  await analysed(app);
  await press(app, 'b');
  await expect(app.locator('.tool-name:visible')).toHaveCount(0);
  await expect(app.locator('.label-key', { hasText: '%' })).toHaveCount(0);
  await press(app, 'i');
  await stepTo(app, 49);
  await press(app, 'o', '3', 'End');
  await settledOn(app, 99);
  await press(app, 'Shift+Enter', 'b');
  expect(await rowsOf(app)).toEqual(['tool,Hook,0,50']);

  await pickByKey(app, 'Control+i', textFile('second.csv', 'Name;Start;End\nCrochet;0,4;2,4\nCoffee;3;4\n'));
  await app.getByLabel('Crochet').selectOption({ label: 'It is Hook' });
  await app.getByLabel('Coffee').selectOption({ label: 'Leave it out' });
  await app.getByLabel('Into').selectOption({ index: 1 });
  await expectAccessible(app);
  await app.getByRole('button', { name: 'Import' }).click();
  const comparison = app.getByRole('region', { name: 'Comparison' });
  await expect(comparison.getByRole('row', { name: 'Hook' })).toHaveText('Hook0.600.80');
  await press(app, 'g');
  await expectAccessible(app);
  await press(app, '<', '>');
  await expect(comparison).toContainText('Disagreements to settle: 0');
  expect(await rowsOf(app)).toEqual(['tool,Hook,0,50']);
  await press(app, 'p');
  await app.getByLabel('Edit Consensus').check();
  await app.getByLabel('Compare with').selectOption({ label: 'The model' });
  await expectAccessible(app);
  await press(app, 'Escape');
  expect(await rowsOf(app)).toEqual(['tool,Hook,0,60']);
  await expect(comparison.getByRole('row', { name: 'Hook' })).toHaveText('Hook0.550.86');
});

test('an edit typed straight after a seek lands on the frame sought', async ({ app }) => {
  await annotate(app, fixture('long.mp4'));
  await app.evaluate(() => {
    for (const key of ['PageDown', 'i', 'PageDown', 'ArrowLeft', 'o', 'Home'])
      document.body.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
  });
  await expect(selected(app)).toHaveText('Range: frames 150 to 299');
});

test('label files dropped with a recording pair up with it by name', async ({ app }) => {
  const video = { name: 'video1.mp4', mimeType: 'video/mp4', buffer: readFileSync(fixture('plain.mp4')) };
  await pick(app, [textFile('video10-phase.txt', '0\t3\n'), video, textFile('Video1-phase.txt', '0\t0\n25\t1\n')]);
  await expect(app.getByRole('alert')).toContainText('not named after the recording: video10-phase.txt');
  await press(app, 'Enter');
  expect(await rowsOf(app)).toEqual([
    'phase,Preparation,0,25',
    'unreviewed,Unreviewed,0,75',
    'phase,CalotTriangleDissection,25,50',
  ]);
});

test('a click waits its turn behind keys that wait for a slow seek', async ({ app }) => {
  await annotate(app, fixture('plain.mp4'));
  const later = await pointOn(app, 3, 60);
  await withSlowSeeks(app, async () => {
    await press(app, 'f', 'i', 'Shift+ArrowRight', 'o', '1');
    await app.mouse.click(...later);
  });
  await withSlowSeeks(app, async () => {
    await press(app, 'Escape', 'End', 'i', '3');
    // In one go, so that the case is still being left when Teach is chosen.
    await app
      .getByRole('button', { name: /^(Trocar|Teach)$/ })
      .evaluateAll((buttons) => buttons.map((button) => button.click()));
  });
  await expect(app.locator('.case-title')).toHaveCount(0);
  await expect(app.getByRole('heading', { name: 'Make a lesson' })).toBeVisible();
  await pick(app, fixture('plain.mp4'));
  await settledOn(app, 74);
  expect(await toolRows(app)).toEqual(['tool,Grasper,1,27', 'tool,Hook,74,75']);
});

test("nothing is accepted before the case's stored analysis has arrived", async ({ app }) => {
  await app.getByRole('button', { name: 'Train', exact: true }).click();
  await expect(app.getByRole('button', { name: 'Start training from' })).toBeVisible();
  // A write that never ends holds up the reading of analyses.
  await app.evaluate(async () => {
    const opening = indexedDB.open('trocar');
    await new Promise((resolve) => opening.addEventListener('success', resolve));
    const store = opening.result.transaction('analyses', 'readwrite').objectStore('analyses');
    (function hold() {
      store.count().onsuccess = hold;
    })();
  });
  await pick(app, fixture('plain.mp4'));
  await expect(picture(app)).toBeVisible();
  await press(app, 'a', 'End', 'Shift+Enter');
  await expect(app.getByText('nothing to accept yet')).toBeVisible();
  await expect(app.locator('.reviewed')).toHaveText('0% reviewed');
});
