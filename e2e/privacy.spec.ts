import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from '@playwright/test';
import { unzipSync } from 'fflate';
import { ALL_FORMATS, BufferSource, Input } from 'mediabunny';
import { DATA_FOLDER } from '../src/cli/places';
import { FORMATS } from '../src/formats/write';
import { confirmation, confirmed, downloadedBy, seenIn } from './pictures';
import {
  annotate,
  DRAWN_CLIP,
  exported,
  fixture,
  needsRealData,
  pick,
  pickByKey,
  picture,
  press,
  rowsOf,
  saved,
  stepTo,
  test,
  trocar,
} from './support';

const NAMED = fixture('named.mp4');
const selected = (page) => page.locator('.selected');
const leaving = (page) => page.getByRole('region', { name: 'About to leave' });

async function still(page) {
  await press(page, 'Shift+S');
  return seenIn(page, (await confirmed(page)).buffer);
}

async function setEdges(page, start, end) {
  await page.getByLabel('Start', { exact: true }).fill(start);
  await page.getByLabel('End', { exact: true }).fill(end);
  await press(page, 'Tab');
}

const containerOf = (buffer) => new Input({ source: new BufferSource(buffer), formats: ALL_FORMATS });

function written(path, buffer) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, buffer);
  return path;
}

test('a clip is screened first, has exactly its frames, and leaves only once its strip is confirmed', async ({
  app,
}, info) => {
  await pick(app, NAMED);
  await app.getByRole('button', { name: 'Stop screening' }).click();
  await press(app, 'Shift+C');
  await setEdges(app, '10', '0:16');
  await expect(leaving(app)).toContainText('150 frames, of which 96 are blurred');
  await expect(leaving(app).getByRole('button')).toHaveCount(12);
  const write = app.getByRole('button', { name: 'Export', exact: true });
  await expect(write).toBeDisabled();
  await confirmation(app).check();

  const { x, y, width, height } = await app.locator('.maskable').boundingBox();
  await app.mouse.move(x + 0.38 * width, y + 0.73 * height);
  await app.mouse.down();
  await app.mouse.move(x + 0.63 * width, y + 0.87 * height);
  await app.mouse.up();
  await expect(confirmation(app)).toBeEnabled();
  await expect(write).toBeDisabled();

  const { name, buffer } = await confirmed(app);
  expect(name).toBe('Case 1-250-399.mp4');
  const container = containerOf(buffer);
  expect(await container.getAudioTracks()).toEqual([]);
  expect(await (await container.getPrimaryVideoTrack()).computePacketStats()).toMatchObject({ packetCount: 150 });
  expect(await container.computeDuration()).toBeCloseTo(6);
  expect(Object.entries(await container.getMetadataTags()).filter(([, value]) => value)).toEqual([]);
  // The times of making and changing, in the movie's header.
  expect(buffer.readBigUInt64BE(buffer.lastIndexOf('mvhd') + 8)).toBe(0n);

  const out = info.outputPath('frames');
  await trocar('frames', written(info.outputPath(name), buffer), '--at', '0,24,25,75,120,121,149', '--out', out);
  const seen = await Promise.all(readdirSync(out).map((file) => seenIn(app, readFileSync(join(out, file)))));
  expect(seen.map(({ sharp, number }) => sharp && number)).toEqual([
    250,
    274 - 256,
    false,
    false,
    false,
    371 - 256,
    399 - 256,
  ]);
  expect(seen.filter(({ marginText, circleText, rim }) => marginText || circleText || !rim)).toEqual([]);
});

test('names are drawn only when asked for, and a cancelled clip leaves nothing', async ({ app }) => {
  const outbox = () =>
    app.evaluate(async () => {
      const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle('outbox');
      return (await Array.fromAsync(folder.keys())).length;
    });
  await annotate(app, NAMED);
  await press(app, 'Shift+Digit1', 'Shift+C');
  await app.getByRole('dialog').getByLabel('Heat maps').check();
  await confirmation(app).check();
  await app.getByRole('button', { name: 'Export', exact: true }).click();
  await expect(app.getByRole('progressbar', { name: 'Exporting' })).toHaveAttribute('value', /0\./);
  expect(await outbox()).toBeGreaterThan(0);
  await app.locator('.notices').getByRole('button', { name: 'Cancel' }).click();
  await expect.poll(outbox).toBe(0);

  // The phase's name is drawn where the margin's text was.
  expect(await still(app)).toMatchObject({ marginText: false });
  await press(app, 'Shift+S');
  await app.getByLabel('Names and boxes').check();
  expect(await seenIn(app, (await confirmed(app)).buffer)).toMatchObject({ marginText: true });
});

test('sound that is asked for keeps in step, across a join too', async ({ app }) => {
  const named = readFileSync(NAMED);
  // An empty box at its end makes the copy another file.
  const parts = [readFileSync(fixture('plain.mp4')), named, Buffer.concat([named, Buffer.from('\0\0\0\bfree')])];
  await pick(
    app,
    parts.map((buffer, place) => ({ name: `${place}.mp4`, mimeType: 'video/mp4', buffer })),
  );
  await app.getByRole('dialog').locator('button.primary').click();
  await picture(app).waitFor();
  await press(app, 'Shift+C');
  // After 3 s with no sound, each file has a tone from its 12th second to its 24th.
  await setEdges(app, '26', '40');
  await app.getByRole('dialog').getByLabel('Sound').check();
  const sound = await app.evaluate(
    async (bytes) => {
      const audio = await new OfflineAudioContext(1, 1, 8000).decodeAudioData(bytes.buffer);
      const loud = [...audio.getChannelData(0)].map((level) => level > 0.2);
      return [loud.indexOf(true), loud.lastIndexOf(true, 40_000), loud.indexOf(true, 40_000), loud.length].map(
        (place) => place / 8000,
      );
    },
    new Uint8Array((await confirmed(app)).buffer),
  );
  expect(sound).toEqual([0, 1, 13, 14].map((seconds) => expect.closeTo(seconds, 1)));
});

test('a still has the heat maps of the tools in view, and none once they are rejected', async ({ app }) => {
  const exportStill = async (heat) => {
    await press(app, 'Shift+S');
    await app.getByRole('dialog').getByLabel('Heat maps').setChecked(heat);
    return (await confirmed(app)).buffer;
  };
  await annotate(app, DRAWN_CLIP);
  const plain = await exportStill(false);
  expect((await exportStill(true)).equals(plain)).toBe(false);
  await press(app, 'Shift+Delete');
  expect((await exportStill(true)).equals(plain)).toBe(true);
});

test('the out-of-body lane is corrected like any other, kept with the case, and is no tool', async ({ app }) => {
  await annotate(app, NAMED);
  await expect(app.getByRole('region', { name: 'Privacy' })).toContainText('1 span is out of the body');
  expect(await still(app)).toEqual({ marginText: false, circleText: true, sharp: true, rim: true, number: 0 });
  await press(app, ...Array(8).fill('ArrowDown'), ']');
  await expect(selected(app)).toHaveText('Proposed: frames 275 to 370');
  expect(await still(app)).toMatchObject({ sharp: false, marginText: false });
  await press(app, 'Delete');
  expect(await still(app)).toMatchObject({ sharp: true, number: 275 - 256 });
  await press(app, 'Control+z');

  await press(app, 'Shift+S');
  await app.getByLabel('Blur views').uncheck();
  await app.getByLabel('Black out').uncheck();
  await expect(leaving(app)).toContainText(/not blurred.*writing around the picture is left in/);
  expect(await seenIn(app, (await confirmed(app)).buffer)).toMatchObject({ sharp: true, marginText: true });

  await press(app, 'Home', 'Shift+O');
  await stepTo(app, 25);
  await press(app, 'Shift+O', 'Shift+T');
  await app.getByRole('button', { name: 'Add a mask' }).click();
  await app.getByLabel('Mask 1: right').fill('70');
  await app.getByLabel('Mask 1: bottom').fill('90');
  await app.getByLabel('Mask 1: top').fill('70');
  await app.getByRole('button', { name: 'Done' }).click();
  await saved(app);
  await app.goto(process.env.APP_URL);
  await pick(app, NAMED);
  await expect(app.getByRole('region', { name: 'Privacy' })).toContainText('2 spans are out of the body');
  await stepTo(app, 24);
  expect(await still(app)).toMatchObject({ sharp: false });
  await stepTo(app, 25);
  expect(await still(app)).toMatchObject({ sharp: true, circleText: false });
  expect(await rowsOf(app)).toEqual(['unreviewed,Unreviewed,0,600']);
  const { document } = JSON.parse((await exported(app, 0)).buffer);
  expect(document.lanes).toEqual({ '#case/#outside': [{ start: 0, end: 25, value: '#outside', origin: 'set' }] });
  expect(document.masks).toMatchObject([{ left: 0, top: 0.7, right: 0.7, bottom: 0.9 }]);
});

/** The names of the files, and of those inside zips, that hold the planted name in any usual encoding. */
function holdingName(files) {
  return files.flatMap(({ name, buffer }) => {
    const inside = name.endsWith('.zip') ? Object.entries(unzipSync(buffer)) : [];
    const text = name + Buffer.from(buffer).toString('latin1').replaceAll('\0', '');
    return [
      ...(/planted/i.test(text) ? [name] : []),
      ...holdingName(inside.map(([path, bytes]) => ({ name: path, buffer: bytes }))),
    ];
  });
}

const LABELS = 'kind,label,start_frame,end_frame\ntool,Hook,0,30\nphase,Preparation,0,30\n';

for (const source of ['named.mp4', 'wrapped.dcm'])
  test(`no export holds a name planted in ${source} and in its file's name`, async ({ app }, info) => {
    const buffer = readFileSync(fixture(source));
    expect(holdingName([{ name: source, buffer }])).toEqual([source]);
    const video = written(info.outputPath('PLANTED', `PLANTED Jo ${source}`), buffer);
    const labels = written(info.outputPath('PLANTED', 'PLANTED Jo.csv'), LABELS);
    await annotate(app, video);
    for (const set of [0, 1]) {
      await pickByKey(app, 'Control+i', labels);
      await app.getByLabel('Into').selectOption({ index: set });
      await app.getByRole('button', { name: 'Import' }).click();
    }
    await saved(app);

    const files = [];
    await press(app, 'Control+e');
    const kinds = await app.getByRole('dialog').getByRole('radio').count();
    await press(app, 'Escape');
    for (let place = 0; place < kinds; place++) {
      if (place <= Object.keys(FORMATS).length) {
        files.push(await exported(app, place));
        // Chromium drops downloads that come faster than ten a second.
        await app.waitForTimeout(110);
        continue;
      }
      await press(app, 'Control+e', ...Array(place).fill('ArrowDown'), 'Enter');
      await expect(leaving(app)).toBeVisible();
      const sound = app.getByRole('dialog').getByRole('checkbox', { name: 'Sound', disabled: false });
      if (await sound.count()) await sound.check();
      files.push(await confirmed(app));
    }
    await press(app, 'Shift+R');
    files.push(await confirmed(app));
    for (const command of ['Back up the library', "Export every case's figures"]) {
      await press(app, 'Control+k');
      await app.keyboard.type(command);
      files.push(await downloadedBy(app, () => press(app, 'Enter')));
    }
    expect(files.map(({ name }) => name.split('.').at(-1))).toEqual(
      expect.arrayContaining(['trocar', 'zip', 'mp4', 'png', 'html']),
    );
    for (const { name, buffer } of files.filter(({ name }) => /\.(trocar|xml|eaf)$|(coco|1)\.json$/.test(name)))
      expect(String(buffer), name).toContain('Case 1');

    const out = info.outputPath('out');
    const convert = (to, ...more) => trocar('convert', labels, '--to', to, '--out', join(out, to), ...more);
    const runs = [await trocar('analyze', video, '--out', out)];
    runs.push(await convert('trocar', '--video', video), await convert('images', '--video', video, '--checked'));
    // These never open the recording.
    if (source === 'named.mp4') runs.push(...(await Promise.all(Object.keys(FORMATS).map((to) => convert(to)))));
    expect(runs.filter(({ status }) => status !== 0)).toEqual([]);
    for (const entry of readdirSync(out, { recursive: true, withFileTypes: true }).filter((each) => each.isFile()))
      files.push({ name: entry.name, buffer: readFileSync(join(entry.parentPath, entry.name)) });
    expect(files.map(({ name }) => name)).toEqual(
      expect.arrayContaining(['000025.jpg', expect.stringMatching(/\.jsonl$/)]),
    );
    expect(holdingName(files)).toEqual([]);
  });

test('convert writes a strip first, and de-identified frames once that is checked', async ({ page }, info) => {
  const labels = written(info.outputPath('labels.csv'), LABELS);
  const out = info.outputPath('frames');
  const run = (...more) => trocar('convert', labels, '--to', 'images', '--video', NAMED, '--out', out, ...more);
  expect(await run()).toMatchObject({ status: 1, stderr: expect.stringContaining('--checked') });
  expect([existsSync(out), existsSync(`${out}-strip.png`)]).toEqual([false, true]);
  expect(await run('--checked')).toMatchObject({ status: 0 });
  const seen = (file) => seenIn(page, readFileSync(join(out, file)));
  expect(await seen('000100.jpg')).toMatchObject({ sharp: true, number: 100, marginText: false });
  expect(await seen('000325.jpg')).toMatchObject({ sharp: false, marginText: false });
});

test('in real frames of an operation that it was not fitted on, the drapes are found and the rest is left', async ({
  app,
}) => {
  needsRealData();
  await pick(
    app,
    Array.from({ length: 20 }, (_, index) => join(DATA_FOLDER, `frames/whole/01/0${355 + index}00.jpg`)),
  );
  await app.getByLabel('Images each second').fill('1');
  await press(app, 'Enter');
  await expect(app.getByRole('region', { name: 'Privacy' })).toContainText('1 span is out of the body');
  await press(app, 'a', ...Array(8).fill('ArrowDown'), ']');
  // Frames 11 to 13 are model-labelled as outside.
  await expect(selected(app)).toHaveText('Proposed: frames 10 to 13');
});
