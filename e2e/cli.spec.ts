import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFile, mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { get } from 'node:http';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { CHOLECYSTECTOMY_TOOLS } from '../src/case/presets';
import reference from './fixtures/reference.json' with { type: 'json' };
import { DRAWN_CLIP, fixture, largestGap, test, trocar } from './support';

async function folderOf(testInfo, copies) {
  const folder = testInfo.outputPath('images');
  await mkdir(folder);
  for (const [name, source] of Object.entries(copies)) await copyFile(fixture(source), join(folder, name));
  return folder;
}

test('trocar serves the app on loopback, and nothing outside it', async ({ request }) => {
  const server = spawn(process.execPath, ['dist/cli/trocar.js', '--port', '0']);
  try {
    const [url] = /http:\/\/127\.0\.0\.1:\d+\//.exec(await once(server.stdout, 'data'));
    expect(await (await request.get(url)).text()).toContain('<title>Trocar</title>');
    const outside = [
      '../cli/trocar.js',
      '..%2fcli%2ftrocar.js',
      '%2e%2e/%2e%2e/package.json',
      'assets/',
      '%00',
      '%E0%A4%A',
    ];
    for (const path of [
      ...outside,
      'sample/',
      'sample/../splits.json',
      'sample/..%2fsplits.json',
      'sample/VID05_1858.mp4',
    ]) {
      // Sent as it is written, which a URL would not be.
      const [answer] = await once(get(url, { path: `/${path}` }), 'response');
      expect(answer.resume().statusCode, path).toBe(404);
    }
    expect((await request.get(url, { headers: { range: 'bytes=5-2' } })).status()).toBe(200);
    expect(await trocar('--port', new URL(url).port)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('is taken'),
    });
  } finally {
    server.kill();
  }
});

test('info describes a video as displayed, and joined ones as one', async () => {
  const turned = await trocar('info', fixture('turned-90.mp4'));
  expect(turned.lines).toEqual([{ frames: 75, duration: 3, codec: 'h264', width: 128, height: 64 }]);
  const joined = await trocar(
    'info',
    fixture('longer-sound.mp4'),
    '--join',
    fixture('late-start.m2ts'),
    fixture('edit-list.mp4'),
  );
  expect(joined.lines).toMatchObject([{ frames: 218, duration: 8.72 }]);
});

test('frames writes exactly the frames asked for', async ({ page }, testInfo) => {
  const out = testInfo.outputPath('frames');
  const run = (at) =>
    trocar('frames', fixture('edit-list.mp4'), '--join', fixture('turned-270.mp4'), '--at', at, '--out', out);
  expect(await run('0,143')).toMatchObject({
    status: 1,
    stderr: 'trocar: There is no frame 143: the recording has frames 0 to 142.\n',
  });
  expect(await run('81,0,13')).toMatchObject({ status: 0 });
  expect(await readdir(out)).toEqual(['000000.png', '000013.png', '000081.png']);
  const spelled = async (bytes) => {
    const pen = new OffscreenCanvas(128, 64).getContext('2d');
    pen.drawImage(await createImageBitmap(new Blob([bytes])), 0, 0);
    return [0, 1, 2, 3, 4, 5, 6, 7].reduce(
      (sum, cell) => sum + (Number(pen.getImageData(16 * cell + 8, 16, 1, 1).data[1] > 128) << cell),
      0,
    );
  };
  for (const [name, number] of [
    ['000000', 7],
    ['000013', 20],
    ['000081', 13],
  ]) {
    expect(await page.evaluate(spelled, new Uint8Array(await readFile(join(out, `${name}.png`))))).toBe(number);
  }
});

test('analyze gives a line a second, and --every chooses lines without changing them', async () => {
  const { status, lines } = await trocar('analyze', DRAWN_CLIP);
  expect(status).toBe(0);
  expect(lines.map(({ file, frame, time }) => [file, frame, time])).toEqual(
    [0, 1, 2, 3].map((second) => [DRAWN_CLIP, 25 * second, second]),
  );
  expect(lines[1].tools).toEqual(['Grasper', 'Hook']);
  expect([Object.keys(lines[1].scores), Object.keys(lines[1].peaks)]).toEqual([
    CHOLECYSTECTOMY_TOOLS,
    CHOLECYSTECTOMY_TOOLS,
  ]);

  const every = (await trocar('analyze', DRAWN_CLIP, '--every', '1', '--mode', 'online')).lines;
  expect(every.filter(({ frame }) => frame % 25 === 0)).toEqual(lines);
  expect((await trocar('analyze', DRAWN_CLIP, '--every', '33')).lines).toEqual(
    every.filter(({ frame }) => frame % 33 === 0),
  );
});

test('analyze takes a folder as unrelated stills, or with --fps as a sequence in natural order', async ({
  browserName: _,
}, testInfo) => {
  const names = ['1.png', '2.PNG', '9.png', '10.png', '11.png'];
  const copies = Object.fromEntries(names.map((name, index) => [name, reference.window[index]]));
  const folder = await folderOf(testInfo, { ...copies, '._1.png': 'plain.mp4', 'notes.txt': 'plain.mp4' });
  const paths = names.map((name) => join(folder, name));

  const stills = (await trocar('analyze', folder, paths[4])).lines;
  expect(stills.map(({ file, frame, time }) => [file, frame, time])).toEqual(
    [...paths, paths[4]].map((path) => [path, 0, 0]),
  );
  expect(stills[4]).toEqual(stills[5]);

  for (const backend of ['wasm', 'webgpu']) {
    const { lines, stderr } = await trocar('analyze', folder, '--fps', '5', '--every', '2', '--backend', backend);
    expect(stderr.toLowerCase()).toContain(backend);
    expect(lines.map(({ file, time }) => [file, time])).toEqual([
      [paths[0], 0],
      [paths[2], 0.4],
      [paths[4], 0.8],
    ]);
    expect(largestGap(Object.values(lines[2].scores), reference.starter.scores)).toBeLessThan(1e-3);
  }
});

test('analyze reports bad inputs, goes on with the rest, and fails', async ({ browserName: _ }, testInfo) => {
  const folder = await folderOf(testInfo, { 'a.jpg': 'plain.mp4', 'b.png': 'drawn-1.png' });
  const empty = testInfo.outputPath('empty.mp4');
  await writeFile(empty, '');
  const { status, lines, stderr } = await trocar('analyze', 'missing.mp4', empty, folder, fixture('variable-rate.mp4'));
  expect(status).toBe(1);
  expect(stderr).toMatch(/missing.mp4 does not exist.*empty.mp4 is empty.*a.jpg is not a readable image/s);
  expect(lines.map(({ frame, time }) => [frame, time])).toEqual([
    [0, 0],
    [0, 0],
    [25, 1],
    [37, 2.04],
  ]);
  expect(await trocar('analyze', DRAWN_CLIP, '--every', '0')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('whole number from 1'),
  });
});

test('--out writes a file a case with no path in it, and knows a renamed copy', async ({
  browserName: _,
}, testInfo) => {
  const [out, copy] = [testInfo.outputPath('out'), testInfo.outputPath('copy.mp4')];
  await copyFile(fixture('plain.mp4'), copy);
  const { status, lines, stderr } = await trocar(
    'analyze',
    fixture('plain.mp4'),
    copy,
    fixture('drawn-1.png'),
    '--out',
    out,
  );
  expect({ status, lines }).toEqual({ status: 0, lines: [] });
  expect(stderr).toContain('copy.mp4: skipped');
  const written = await readdir(out);
  expect(written).toEqual(Array(2).fill(expect.stringMatching(/^[0-9a-f]{32}\.jsonl$/)));
  const lengths = await Promise.all(
    written.map(async (name) => (await readFile(join(out, name), 'utf8')).trim().split('\n').length),
  );
  expect(lengths.sort()).toEqual([1, 3]);
  for (const name of written)
    expect(await readFile(join(out, name), 'utf8')).not.toMatch(/plain|drawn|fixtures|"file":/);
});

test('convert joins label files, uses a video for exact times, and writes labelled frames', async ({
  browserName: _,
}, testInfo) => {
  const [tools, phases, out] = ['tools.csv', 'phases.vtt', 'out'].map((name) => testInfo.outputPath(name));
  await writeFile(tools, 'label;start;end\nhook;0,4;1,56\n');
  await writeFile(phases, 'WEBVTT\n\n00:00.000 --> 00:01.200\npreparation\n');
  const run = (...options) => trocar('convert', tools, phases, '--video', fixture('variable-rate.mp4'), ...options);
  expect(await run('--to', 'csv', '--out', `${out}.csv`)).toMatchObject({ status: 0, stderr: '' });
  expect(await readFile(`${out}.csv`, 'utf8')).toContain('phase,Preparation,0,30,0,1.2\ntool,Hook,10,33,0.4,1.56\n');
  expect(await run('--to', 'images', '--out', out, '--checked')).toMatchObject({ status: 0 });
  expect(await readdir(out)).toEqual(['000000.jpg', '000025.jpg', '000037.jpg', 'labels.csv']);
  const { lines, stderr } = await trocar('convert', tools, '--to', 'trocar');
  expect([lines[0].times.frames, stderr]).toEqual([39, expect.stringContaining('25 fps')]);
  expect(await trocar('convert', fixture('plain.mp4'), '--to', 'csv')).toMatchObject({ status: 1, lines: [] });
});
