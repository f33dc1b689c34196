import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { damagedCopies } from '../src/testing/damage';
import { dicomOf } from '../src/testing/dicom';
import { fixture, pick, picture, settledOn, test, trocar } from './support';

const bytesOf = (name) => readFileSync(fixture(name));
const cut = (name, share) => bytesOf(name).subarray(0, Math.floor(bytesOf(name).length * share));

const BAD = {
  'empty.mp4': [Buffer.alloc(0), 'is empty'],
  'notes.mp4': [Buffer.from('Laparoscopic cholecystectomy, uneventful.\n'.repeat(40)), 'is not a video'],
  'picture.mov': [bytesOf('drawn-1.png'), 'is not a video'],
  'no-index.mp4': [cut('plain.mp4', 0.5), 'is cut off'],
  'half-an-index.mp4': [cut('plain.mp4', 0.9), 'is cut off'],
  'half-the-pictures.mp4': [cut('index-first.mp4', 0.8), 'is cut off'],
  'half-a-fragment.mp4': [cut('fragmented.mp4', 0.7), 'is cut off'],
  'half.mkv': [cut('plain.mkv', 0.6), 'is cut off'],
  'nearly-all.webm': [cut('plain.webm', 0.9), 'is cut off'],
  'only-sound.mp4': [bytesOf('only-sound.mp4'), 'has no video'],
  'half.avi': [cut('part2.avi', 0.8), 'is cut off'],
  'half.wmv': [cut('old.wmv', 0.6), 'is cut off'],
  'half.dcm': [cut('wrapped.dcm', 0.6), 'is cut off'],
  'stills.dcm': [dicomOf(bytesOf('plain.mp4'), 1000, '1.2.840.10008.1.2.4.50'), 'is DICOM, but holds no'],
  'unknown-codec.mp4': [
    Buffer.from(
      bytesOf('plain.mp4')
        .toString('latin1')
        .replace(/avc[1C]/g, 'zzzz'),
      'latin1',
    ),
    'is in a codec that Trocar does not know',
  ],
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

/** A fixture with a stretch of its pictures' bytes overwritten. */
function overwritten(name, from, to) {
  const buffer = bytesOf(name);
  return buffer.fill(0, Math.floor(from * buffer.length), Math.floor(to * buffer.length));
}

// In the last five the demuxer loses the packets themselves, and the frames must be counted back in.
const STRETCHES = {
  'plain.mp4': [0.35, 0.4],
  'hevc-edit-list.mp4': [0.25, 0.3],
  'part2.avi': [0.66, 0.7],
  'plain.mkv': [0.52, 0.58],
  'hevc.mkv': [0.45, 0.5],
  'late-start.m2ts': [0.35, 0.45],
  'mpeg2.mpg': [0.35, 0.45],
  'old.wmv': [0.4, 0.5],
};

test('a damaged stretch has no pictures, and every other frame keeps its number', async ({ harness: page }) => {
  for (const [name, stretch] of Object.entries(STRETCHES)) {
    await page.setInputFiles('input', { name, mimeType: '', buffer: overwritten(name, ...stretch) });
    const { numbers } = await page.evaluate(() => harness.bars(harness.files()));
    const first = name.includes('edit-list') ? 7 : 0;
    const [start, end] = [numbers.indexOf('damaged'), numbers.lastIndexOf('damaged') + 1];
    const expected = Array.from({ length: 75 - first }, (_, n) => (n >= start && n < end ? 'damaged' : first + n));
    expect.soft(numbers, name).toEqual(expected);
    expect.soft([start > 0, end < numbers.length], name).toEqual([true, true]);
  }
});

test('the analysis marks damage on the timeline, the mark is kept, and playback skips it', async ({ app }) => {
  const file = {
    name: 'damaged.mp4',
    mimeType: 'video/mp4',
    buffer: overwritten('plain.mp4', ...STRETCHES['plain.mp4']),
  };
  const mark = app.locator('.damage-marks > div');
  await pick(app, file);
  await expect(mark).toHaveAttribute('title', /frames \d+ to 39 have no pictures/);
  await settledOn(app, 0);
  await app.keyboard.press('Space');
  await settledOn(app, 74);
  await expect(app.getByRole('alert')).toHaveCount(0);

  await app.goto(process.env.APP_URL);
  await pick(app, file);
  await expect(picture(app)).toBeVisible();
  await expect(mark).toHaveCount(1);
});

test('the command line marks damage, and goes on past it', async ({ browserName: _ }, testInfo) => {
  const [video, out] = [testInfo.outputPath('damaged.m2ts'), testInfo.outputPath('frames')];
  writeFileSync(video, overwritten('late-start.m2ts', ...STRETCHES['late-start.m2ts']));
  const { status, lines, stderr } = await trocar('analyze', video, '--every', '35');
  expect(lines.map(({ frame, damaged }) => [frame, damaged])).toEqual([
    [0, undefined],
    [35, true],
    [70, undefined],
  ]);
  expect([status, stderr]).toEqual([0, expect.stringMatching(/frames \d+ to 39 are damaged/)]);
  expect(await trocar('frames', video, '--at', '35,70', '--out', out)).toMatchObject({
    status: 1,
    stderr: 'trocar: Not written, as the recording is damaged there: 35.\n',
  });
  expect(readdirSync(out)).toEqual(['000070.png']);
});

test('a labelled second that is damaged is not scored', async ({ browserName: _ }, testInfo) => {
  writeFileSync(testInfo.outputPath('video01.m2ts'), overwritten('late-start.m2ts', 0.3, 0.45));
  writeFileSync(testInfo.outputPath('video01-tool.txt'), 'Frame\tGrasper\tHook\n0\t1\t0\n25\t0\t1\n50\t1\t1\n');
  const { lines } = await trocar('evaluate', testInfo.outputPath());
  expect(lines[0].rows[0].frames).toBe(2);
});

test('a file that has gone, or a fallback decoder that does not load, is not taken for damage', async ({
  harness: page,
}, testInfo) => {
  const read = () => page.evaluate(() => harness.bars(harness.files(), [0]));
  await page.setInputFiles('input', fixture('part2.avi'));
  await page.route('**/ffmpeg-core*.wasm', (route) => route.fulfill({ status: 404 }), { times: 1 });
  await expect(read()).rejects.toThrow('part2.avi needs the fallback decoder, which did not load');
  expect((await read()).numbers).toEqual([0]);

  const path = testInfo.outputPath('gone.avi');
  writeFileSync(path, bytesOf('part2.avi'));
  await page.setInputFiles('input', path);
  const recording = await page.evaluateHandle(() => harness.openRecording({ kind: 'videos', files: harness.files() }));
  rmSync(path);
  await expect(recording.evaluate((open) => open.reader().read(40))).rejects.toThrow('gone.avi can no longer be read');
});

const SPOILT = [
  'plain.mp4',
  'fragmented.mp4',
  'plain.mkv',
  'plain.webm',
  'late-start.m2ts',
  'wrapped.dcm',
  'hevc.mkv',
  'mpeg2.mpg',
  'part2.avi',
  'old.wmv',
];

const COPIES = process.env.TROCAR_LONG_TESTS ? 8 : 4;

test(`${COPIES * SPOILT.length} seeded truncations and corruptions each open and read, or are refused with a remedy`, async ({
  harness: page,
}) => {
  const outcomes = { read: 0, refused: 0 };
  for (const name of SPOILT) {
    for (const { harm, bytes } of damagedCopies(bytesOf(name), COPIES, name, 1000)) {
      await page.setInputFiles('input', { name, buffer: bytes, mimeType: '' });
      const refusal = await page.evaluate(() => harness.readThrough(harness.files()));
      const remedy = new RegExp(`^${name} .*\\. (Copy|Export|Choose|Scale|Trocar reads) `);
      if (refusal) expect.soft(refusal, harm).toMatch(remedy);
      outcomes[refusal ? 'refused' : 'read']++;
    }
  }
  expect(Math.min(outcomes.read, outcomes.refused)).toBeGreaterThanOrEqual(2 * COPIES);
});
