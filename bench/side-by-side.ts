/** Drives the comparisons with other runtimes. Each row has a fresh page, with the headers that their threads need. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Page } from 'playwright-core';
import sirv from 'sirv';
import { build } from 'vite';
import type { Row } from '../src/benchmark/table';
import { launchBrowser, webGpuFlags } from '../src/cli/browser';
import { printTable } from './report';

const FOLDER = '.cache/bench';
type Backend = 'wasm' | 'webgpu';
let built: Promise<unknown> | undefined;

export async function inBenchPage<Result>(
  backend: Backend,
  job: (page: Page, on: { on: string; software: boolean }) => Promise<Result>,
): Promise<Result> {
  // Not minified, which would break tfjs's threads.
  const options = {
    outDir: FOLDER,
    target: 'es2023',
    minify: false,
    rolldownOptions: { input: 'bench/page/index.html' },
  };
  built ??= build({ configFile: false, logLevel: 'error', worker: { format: 'es' }, build: options });
  await built;
  const files = sirv(FOLDER, { dev: true });
  const ort = sirv('node_modules/onnxruntime-web/dist', { dev: true });
  const server = createServer((request, response) => {
    response.setHeader('Cross-Origin-Opener-Policy', 'same-origin');
    response.setHeader('Cross-Origin-Embedder-Policy', 'require-corp');
    files(request, response, () => ort(request, response));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const browser = await launchBrowser(backend === 'webgpu' ? await webGpuFlags() : []);
  try {
    const page = await browser.newPage();
    const crashed = new Promise<never>((_, reject) => page.on('pageerror', reject));
    page.on('console', (message) => message.type() === 'error' && console.error(message.text()));
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/bench/page/`);
    return await Promise.race([
      crashed,
      job(page, await page.evaluate((choice) => window.bench.start(choice), backend)),
    ]);
  } finally {
    await browser.close();
    server.close();
  }
}

const onWhat = (backend: Backend): Promise<{ on: string; software: boolean }> =>
  inBenchPage(backend, async (_, on) => on);

export async function forwardPass(backend: Backend, only: RegExp): Promise<void> {
  const { on, software } = await onWhat(backend);
  const rows: Row[] = [];
  for (const backbone of ['mobilenet-v3', 'inception-v1'] as const) {
    for (const batch of [1, software ? 2 : 8].filter((size) => only.test(`${backbone} ${size}`))) {
      const row = await inBenchPage(backend, (page) =>
        page.evaluate((job) => window.bench.forward(job), { backbone, batch }),
      );
      rows.push({ Backbone: backbone, Batch: batch, ...row });
    }
  }
  printTable(`Forward pass, ms a picture: ${on}`, rows);
}

export function frameToMaps(video: string): Promise<void> {
  return inBenchPage('wasm', async (page, { on }) => {
    await page.setInputFiles('input', video);
    printTable(
      `Frame in to tools and all maps out, ms a frame: ${on}`,
      await page.evaluate(() => window.bench.frames()),
    );
  });
}

export async function trainingSteps(backend: Backend, only: RegExp): Promise<void> {
  const { on } = await onWhat(backend);
  const names = await inBenchPage(backend, (page) => page.evaluate(() => window.bench.steps()));
  const rows: Row[] = [];
  for (const name of names.filter((each) => only.test(each)))
    rows.push({
      Training: name,
      ...(await inBenchPage(backend, (page) => page.evaluate((job) => window.bench.step(job), name))),
    });
  printTable(`A training step, ms: ${on}`, rows);
}
