/** `npm run test:install`: installs this working tree as users would, outside the checkout, and uses each copy. */
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { DATA_FOLDER } from '../src/cli/places';
import { SAMPLE } from '../src/video/sample';

const REAL_CLIP = join(DATA_FOLDER, 'clips', SAMPLE.name);
const isReal = existsSync(REAL_CLIP);
const [clip, seconds] = isReal ? [REAL_CLIP, 32] : [resolve('e2e/fixtures/plain.mp4'), 3];
if (!isReal) console.warn('Analysing a drawn clip in place of real video: set TROCAR_DATA.');

const scratch = await mkdtemp(join(tmpdir(), 'trocar-install-'));
const run = async (cwd: string, program: string, ...args: string[]): Promise<string> =>
  (await promisify(execFile)(program, args, { cwd })).stdout;

async function tarball(): Promise<string> {
  const [{ filename }] = JSON.parse(await run('.', 'npm', 'pack', '--json', '--silent', '--pack-destination', scratch));
  return join(scratch, filename);
}

/** A repository of its own, so that what is not yet committed is tried too. */
async function gitUrl(): Promise<string> {
  const repository = join(scratch, 'trocar.git');
  await run('.', 'git', 'init', '--bare', repository);
  const git = (...args: string[]): Promise<string> =>
    run('.', 'git', `--git-dir=${repository}`, '--work-tree=.', ...args);
  await git('add', '--all');
  await git('-c', 'user.name=Test', '-c', 'user.email=test@invalid', 'commit', '--no-gpg-sign', '--message=Try');
  return `git+${pathToFileURL(repository)}`;
}

async function checkServing(trocar: string): Promise<void> {
  const server = spawn(trocar, ['--port', '0'], { cwd: scratch, stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    const said = String(await Promise.race([once(server.stdout, 'data'), once(server, 'exit')]));
    const [url] = /http:\/\/127\.0\.0\.1:\d+\//.exec(said) ?? assert.fail('It did not serve on loopback.');
    const text = async (path: string): Promise<string> => (await fetch(url + path)).text();
    assert.match(await text(''), /<title>Trocar<\/title>/);
    assert.equal(await text('third-party.txt'), (await readFile('dist/app/third-party.txt', 'utf8')).slice(1));
    const files = [...(await text('service-worker.js')).matchAll(/"url":"([^"]+)"/g)].map(([, path]) => path);
    assert.ok(files.some((path) => path?.endsWith('.safetensors')));
    for (const path of files) assert.ok((await fetch(url + path, { method: 'HEAD' })).ok, `${path} is missing.`);
  } finally {
    server.kill();
  }
}

async function checkAnalysing(trocar: string): Promise<void> {
  const lines = (await run(scratch, trocar, 'analyze', clip)).trim().split('\n');
  assert.equal(lines.length, seconds);
  if (isReal) assert.ok(lines.some((line) => JSON.parse(line).tools.includes('SpecimenBag')));
}

async function tryInstalling(name: string, from: string): Promise<void> {
  const prefix = join(scratch, name);
  await run(scratch, 'npm', 'install', '--global', '--prefer-offline', '--prefix', prefix, from);
  const trocar = join(prefix, 'bin/trocar');
  await checkServing(trocar);
  await checkAnalysing(trocar);
  console.log(`Installed from ${name}: it serves the app, and analyses ${seconds} s of video.`);
}

try {
  await Promise.all([tryInstalling('tarball', await tarball()), gitUrl().then((url) => tryInstalling('git', url))]);
} finally {
  await rm(scratch, { recursive: true, force: true });
}
