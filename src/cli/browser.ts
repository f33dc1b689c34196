import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import which from 'which';
import type { BackendChoice } from '../tensor/compute';

const NAMES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
  'microsoft-edge',
  'msedge',
];
const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  join(process.env.PROGRAMFILES ?? '', 'Google/Chrome/Application/chrome.exe'),
  join(process.env['PROGRAMFILES(X86)'] ?? '', 'Microsoft/Edge/Application/msedge.exe'),
];

// Loaded on use: it takes longer than a whole `trocar convert`.
const playwright = (): typeof import('playwright-core') => createRequire(import.meta.url)('playwright-core');

/** Lets headless Chromium reach a GPU. */
const GPU_FLAGS = [
  '--enable-unsafe-webgpu',
  '--enable-gpu',
  ...(process.platform === 'linux' ? ['--enable-features=Vulkan', '--use-angle=vulkan'] : []),
];

/** WebGPU emulated on the processor: right, but slow. */
export const SOFTWARE_GPU_FLAGS = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
];

/** `TROCAR_BROWSER`, or else Chromium, Chrome or Edge on PATH, where they usually are, or from Playwright. */
export function findBrowser(): string | undefined {
  const chosen = process.env.TROCAR_BROWSER;
  if (chosen) return which.sync(chosen, { nothrow: true }) ?? chosen;
  const onPath = NAMES.map((name) => which.sync(name, { nothrow: true }) ?? '');
  return [...onPath, ...USUAL_PLACES, playwright().chromium.executablePath()].find((path) => existsSync(path));
}

export function launchBrowser(flags: string[] = []): Promise<Browser> {
  const executablePath = findBrowser();
  if (!executablePath) {
    throw new Error('No Chromium, Chrome or Edge was found. Install one, or set TROCAR_BROWSER to its path.');
  }
  return playwright()
    .chromium.launch({ executablePath, args: flags })
    .catch((cause: unknown) => {
      throw new Error(
        `The browser at ${executablePath} did not start. Run it by hand to see why, or set TROCAR_BROWSER to another Chromium, Chrome or Edge.`,
        { cause },
      );
    });
}

/** The flags that give WebGPU on a real GPU if there is one, and otherwise on the software adapter. */
export async function webGpuFlags(): Promise<string[]> {
  const browser = await launchBrowser(GPU_FLAGS);
  try {
    const page = await browser.newPage();
    // WebGPU is offered only to secure pages. This one is answered here, with no request made.
    await page.route('http://localhost/', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
    await page.goto('http://localhost/');
    const isReal = await page.evaluate(
      async () => (await navigator.gpu?.requestAdapter())?.info.isFallbackAdapter === false,
    );
    return isReal ? GPU_FLAGS : SOFTWARE_GPU_FLAGS;
  } finally {
    await browser.close();
  }
}

export async function flagsFor(backend: BackendChoice): Promise<string[]> {
  return backend === 'webgpu' ? webGpuFlags() : backend === 'auto' ? GPU_FLAGS : [];
}
