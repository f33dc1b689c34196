import { expect } from '@playwright/test';
import { fixture, pick, picture, settledOn, test } from './support';

test('steps back show the very pictures that steps forward do', async ({ app }) => {
  await pick(app, fixture('open-gop.mp4'));
  await settledOn(app, 0);
  await app.keyboard.press('h');
  await app.keyboard.press('End');
  await settledOn(app, 74);
  const spelled = () =>
    picture(app)
      .locator('canvas')
      .first()
      .evaluate((canvas) => {
        const pen = new OffscreenCanvas(8, 8).getContext('2d');
        pen.drawImage(canvas, 0, 0, 8, 8);
        return pen
          .getImageData(0, 1, 8, 1)
          .data.reduce((sum, level, byte) => sum + (byte % 4 === 1 && level > 128 ? 1 << (byte >> 2) : 0), 0);
      });
  // Long enough for the frames behind to be decoded.
  await app.waitForTimeout(600);
  const moves = [...Array(55).fill(-1), ...Array(12).fill(1), -1, -1];
  let frame = 74;
  for (const move of moves) {
    await app.keyboard.press(move < 0 ? 'ArrowLeft' : 'ArrowRight');
    frame += move;
    await expect(picture(app)).toHaveAttribute('data-frame', `${frame}`);
    await expect.poll(spelled, { intervals: [10] }).toBe(frame);
  }
});
