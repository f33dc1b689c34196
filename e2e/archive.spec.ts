import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFile, mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import which from 'which';
import { findBrowser } from '../src/cli/browser';
import {
  DRAWN_CLIP,
  exported,
  fixture,
  largestGap,
  library,
  pick,
  rowsOf,
  settledOn,
  test,
  toLibrary,
  trocar,
} from './support';

const filesIn = async (folder) => (await readdir(folder)).map((name) => join(folder, name));

test('under GNU parallel a bad file costs only itself, and a second run skips the rest', async ({
  browserName: _,
}, info) => {
  test.skip(!which.sync('parallel', { nothrow: true }), 'needs GNU parallel');
  const [out, late] = [info.outputPath('out'), info.outputPath('late copy.mp4')];
  await writeFile(late, (await readFile(fixture('turned-90.mp4'))).subarray(0, 2000));
  // One recording is there twice, so that two jobs can race for its result.
  const inputs = [fixture('plain.mp4'), late, fixture('plain.mp4'), fixture('plain.webm')];
  const run = () =>
    new Promise((done) =>
      execFile(
        'parallel',
        ['-j2', '-X', '-q', process.execPath, 'dist/cli/trocar.js', 'analyze', '--out', out, ':::', ...inputs],
        (error, _, stderr) => done({ failedJobs: error?.code ?? 0, stderr }),
      ),
    );
  const stamps = async () => Promise.all((await filesIn(out)).map(async (path) => [path, (await stat(path)).mtimeMs]));

  expect(await run()).toEqual({ failedJobs: 1, stderr: expect.stringMatching(/trocar: .*late copy\.mp4/) });
  const before = await stamps();
  expect(before).toHaveLength(2);
  await copyFile(fixture('turned-90.mp4'), late);
  const { failedJobs, stderr } = await run();
  expect([failedJobs, stderr.match(/skipped/g).length, stderr.match(/wrote/g).length]).toEqual([0, 3, 1]);
  expect(await stamps()).toEqual(expect.arrayContaining(before));
  const frames = async (path) => (await readFile(path, 'utf8')).split(/(?<=\n)/).map((line) => JSON.parse(line).frame);
  expect(await Promise.all((await filesIn(out)).map(frames))).toEqual(Array(3).fill([0, 25, 50]));
});

test('a batch outlives its browser, and when it is cancelled leaves no part of a result', async ({
  browserName: _,
}, info) => {
  test.skip(process.platform === 'win32', 'needs a shell');
  const [out, browser, pid] = ['out', 'browser', 'pid'].map((name) => info.outputPath(name));
  await writeFile(browser, `#!/bin/sh\necho $$ > '${pid}'\nexec '${findBrowser()}' "$@"\n`, { mode: 0o755 });
  const inputs = ['long.mp4', 'plain.mp4', 'long.mp4', 'plain.webm'].map(fixture);
  const batch = spawn(process.execPath, ['dist/cli/trocar.js', 'analyze', ...inputs, '--out', out], {
    env: { ...process.env, TROCAR_BROWSER: browser },
  });
  const ended = once(batch, 'exit');
  let said = '';
  batch.stderr.on('data', (text) => {
    said += text;
  });
  const says = (pattern) => expect.poll(() => said, { intervals: [50] }).toMatch(pattern);
  try {
    await says(/Running on/);
    process.kill(Number(await readFile(pid, 'utf8')), 'SIGKILL');
    await says(/long\.mp4: The browser stopped.*plain\.mp4: wrote/s);
  } finally {
    batch.kill('SIGTERM');
  }
  expect(await ended).toEqual([143, null]);
  expect(await readdir(out)).toEqual([expect.stringMatching(/^\w{32}\.jsonl$/)]);
});

test("results import as the app's own proposals, and are not analysed again", async ({ app }, info) => {
  const [out, images] = [info.outputPath('out'), info.outputPath('images')];
  await mkdir(images);
  for (const number of [1, 2, 3]) await copyFile(fixture(`drawn-${number}.png`), join(images, `${number}.png`));
  const { stderr } = await trocar('analyze', DRAWN_CLIP, images, fixture('plain.mp4'), '--fps', '1', '--out', out);
  const [drawn, sequence, plain] = stderr.match(/(?<=wrote ).*/g);
  const firstLine = async (path) => JSON.parse((await readFile(path, 'utf8')).split('\n')[0]);
  const caseFile = async () => JSON.parse((await exported(app, 0)).buffer);

  await pick(app, DRAWN_CLIP);
  await settledOn(app, 0);
  await expect.poll(async () => (await caseFile()).analyses[0]?.analysed).toMatch(/^1+$/);
  const own = await caseFile();
  const { library: kept } = await firstLine(drawn);
  expect([kept.recording, kept.times, kept.analyses[0].model]).toEqual([
    own.recording,
    own.times,
    own.analyses[0].model,
  ]);
  for (const [tool, { present, scores }] of own.analyses[0].tools.entries()) {
    expect(kept.analyses[0].tools[tool].present).toBe(present);
    expect(largestGap(kept.analyses[0].tools[tool].scores, scores)).toBeLessThan(1e-3);
  }
  await toLibrary(app);

  // No analysis would find a clipper there, so it can only come from the file.
  const planted = await firstLine(plain);
  planted.library.analyses[0].tools[4].present = '1'.repeat(15);
  await writeFile(plain, JSON.stringify(planted));
  const foreign = await firstLine(drawn);
  foreign.library.analyses[0].model = 'another';
  await writeFile(join(out, 'foreign.jsonl'), JSON.stringify(foreign));
  await writeFile(join(out, 'cut.jsonl'), (await readFile(sequence)).subarray(0, 500));
  await pick(app, await filesIn(out));
  await expect(app.getByText('New cases: 2. Already in the library: 2.')).toBeVisible();
  await expect(app.getByRole('alert')).toContainText(
    /cut\.jsonl cannot be imported. It is cut off.*another model.*: 1/,
  );
  await expect(library(app).getByText('0% reviewed')).toHaveCount(3);

  await pick(app, fixture('plain.mp4'));
  await settledOn(app, 0);
  expect((await caseFile()).analyses).toEqual(planted.library.analyses);
  expect(await rowsOf(app)).toEqual(['unreviewed,Unreviewed,0,75']);
  await toLibrary(app);
  // A sequence that is known asks for no rate.
  await pick(app, await filesIn(images));
  await settledOn(app, 0);
  expect((await caseFile()).analyses).toEqual((await firstLine(sequence)).library.analyses);
  await toLibrary(app);
  await expect(library(app).getByText('0% reviewed')).toHaveCount(3);
});
