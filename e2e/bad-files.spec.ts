import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { fixture, pick, settledOn, test } from './support';

const bytesOf = (name) => readFileSync(fixture(name));
const cut = (name, share) => bytesOf(name).subarray(0, Math.floor(bytesOf(name).length * share));

const BAD = {
  'empty.mp4': [Buffer.alloc(0), 'is empty'],
  'notes.mp4': [Buffer.from('Laparoscopic cholecystectomy, uneventful.\n'.repeat(40)), 'is not a video'],
  'picture.png': [bytesOf('drawn-1.png'), 'is not a video'],
  'no-index.mp4': [cut('plain.mp4', 0.5), 'is cut off'],
  'half-an-index.mp4': [cut('plain.mp4', 0.9), 'is cut off'],
  'half-the-pictures.mp4': [cut('index-first.mp4', 0.8), 'is cut off'],
  'half-a-fragment.mp4': [cut('fragmented.mp4', 0.7), 'is cut off'],
  'half.mkv': [cut('plain.mkv', 0.6), 'is cut off'],
  'nearly-all.webm': [cut('plain.webm', 0.9), 'is cut off'],
  'only-sound.mp4': [bytesOf('only-sound.mp4'), 'has no video'],
  'old-codec.mp4': [bytesOf('old-codec.mp4'), 'is "mp4v" video, which this browser cannot decode'],
};

test('a bad file gets a message that names the cause, and the open case stays', async ({ app }) => {
  await pick(app, fixture('plain.mp4'));
  await settledOn(app, 0);
  for (const [name, [buffer, cause]] of Object.entries(BAD)) {
    await pick(app, { name, buffer, mimeType: 'video/mp4' });
    await expect.soft(app.getByRole('alert')).toContainText(`${name} ${cause}`, { timeout: 10_000 });
  }
  await app.keyboard.press('ArrowRight');
  await settledOn(app, 1);
});

test('damage is reported by frame, and the frames beyond it keep their numbers', async ({ app }) => {
  const buffer = Buffer.from(bytesOf('index-first.mp4'));
  const middle = Math.floor((buffer.indexOf('mdat') + 700 + buffer.length) / 2);
  buffer.fill(0xff, middle - 150, middle);
  await pick(app, { name: 'damaged.mp4', buffer, mimeType: 'video/mp4' });
  await expect(app.getByRole('alert')).toContainText(/Frame \d+ cannot be decoded: the recording is damaged/);
  await app.keyboard.press('End');
  await settledOn(app, 74);
});
