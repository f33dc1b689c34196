import { readFile } from 'node:fs/promises';
import { expect } from '@playwright/test';
import { coloursAt, fixture, pick, picture, settledOn, test } from './support';

const frameOf = async (page) => Number(await picture(page).getAttribute('data-frame'));

async function spelledOnScreen(page) {
  const cells = await coloursAt(
    page,
    [0, 1, 2, 3, 4, 5, 6, 7].map((cell) => [(cell + 0.5) / 8, 0.25]),
  );
  return cells.reduce((sum, [, green], cell) => sum + (Number(green > 128) << cell), 0);
}

async function open(page, name) {
  await pick(page, fixture(name));
  await settledOn(page, 0);
  await page.keyboard.press('h');
}

test('keys step, skip and jump to exact frames', async ({ app }) => {
  await open(app, 'open-gop.mp4');
  const presses = [
    [['ArrowRight', 'f', 'ArrowRight'], 3],
    [['Shift+ArrowRight'], 28],
    [Array(10).fill('ArrowLeft'), 18],
    [['End'], 74],
    [['ArrowRight', 'Shift+D', 'd'], 48],
    [['Home', 'ArrowLeft'], 0],
  ];
  for (const [keys, frame] of presses) {
    for (const key of keys) await app.keyboard.press(key);
    await settledOn(app, frame);
    expect(await spelledOnScreen(app)).toBe(frame);
    await expect(app.locator('.position')).toContainText(`frame ${frame}`);
  }
});

test('Space plays to the end, plays again from the start, and pauses on the frame that it names', async ({ app }) => {
  await open(app, 'plain.mp4');
  await app.keyboard.press('Space');
  await settledOn(app, 74);
  await expect(app.getByRole('button', { name: 'Play', exact: true })).toBeVisible();
  await app.getByLabel('Speed').selectOption('0.25');
  await app.keyboard.press('Space');
  await expect.poll(async () => (await frameOf(app)) % 74).toBeGreaterThan(2);
  await app.keyboard.press('Space');
  await expect(app.getByRole('button', { name: 'Play', exact: true })).toBeVisible();
  const frame = await frameOf(app);
  await settledOn(app, frame);
  expect(await spelledOnScreen(app)).toBe(frame);
});

test('the timeline scrubs and zooms about the playhead, and speed runs from 0.25× to 16×', async ({ app }) => {
  await open(app, 'long.mp4');
  await app.locator('.analysis').getByRole('button', { name: 'Cancel' }).click();
  const { x, y, width } = await app.getByRole('slider', { name: 'Timeline' }).boundingBox();
  await app.mouse.move(x + 5, y + 40);
  await app.mouse.down();
  await app.mouse.move(x + width / 2, y + 40, { steps: 20 });
  await app.mouse.up();
  await settledOn(app, 3000);
  expect(await spelledOnScreen(app)).toBe(3000 % 256);

  await app.keyboard.press('z');
  await app.keyboard.press('z');
  await app.mouse.click(x + width * 0.75, y + 40);
  await expect.poll(async () => Math.abs((await frameOf(app)) - 3375)).toBeLessThan(3);

  await app.keyboard.press('Home');
  await settledOn(app, 0);
  for (let press = 0; press < 4; press++) await app.keyboard.press('-');
  await expect(app.getByLabel('Speed')).toHaveValue('0.25');
  for (let press = 0; press < 9; press++) await app.keyboard.press('+');
  await expect(app.getByLabel('Speed')).toHaveValue('16');
  await app.keyboard.press('Space');
  // A hundred seconds in, which is beyond this wait at any speed below 4×.
  await expect.poll(() => frameOf(app)).toBeGreaterThan(500);
});

test('sound is off until asked for, and then follows the picture', async ({ app }) => {
  await open(app, 'longer-sound.mp4');
  await expect(app.locator('audio')).toHaveCount(0);
  await app.getByLabel('Speed').selectOption('0.25');
  await app.keyboard.press('Shift+ArrowRight');
  await settledOn(app, 25);
  await app.keyboard.press('m');
  await app.keyboard.press('Space');
  const sound = () =>
    app
      .locator('audio')
      .evaluate(({ paused, currentTime, playbackRate }) => ({ paused, joined: currentTime >= 1, playbackRate }));
  await expect.poll(sound).toEqual({ paused: false, joined: true, playbackRate: 0.25 });
  await app.keyboard.press('Space');
  await expect.poll(sound).toMatchObject({ paused: true });

  await pick(app, fixture('plain.mp4'));
  await expect(app.getByRole('button', { name: 'Sound' })).toBeDisabled();
});

test('? lists the keys, and a dropped file opens', async ({ app }) => {
  await app.getByRole('button', { name: 'List the keys' }).waitFor();
  await app.keyboard.press('?');
  await expect(app.getByRole('dialog')).toContainText('Play or pauseSpace');
  await app.keyboard.press('Escape');
  await expect(app.getByRole('dialog')).toHaveCount(0);

  const name = 'recording.mp4';
  const dataTransfer = await app.evaluateHandle(
    ([bytes, called]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([bytes], called));
      return transfer;
    },
    [new Uint8Array(await readFile(fixture('plain.mp4'))), name],
  );
  await app.dispatchEvent('.start', 'drop', { dataTransfer });
  await expect(app.getByRole('heading', { name: 'Case 1' })).toBeVisible();
  await settledOn(app, 0);
});
