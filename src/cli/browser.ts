import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';
import which from 'which';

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

/** Lets headless Chromium reach a GPU. */
export const GPU_FLAGS = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--enable-gpu',
  '--use-angle=vulkan',
].slice(0, process.platform === 'linux' ? 4 : 3);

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
  return [...onPath, ...USUAL_PLACES, chromium.executablePath()].find((path) => existsSync(path));
}

export function launchBrowser(flags: string[] = []): Promise<Browser> {
  const executablePath = findBrowser();
  if (!executablePath) {
    throw new Error('No Chromium, Chrome or Edge was found. Install one, or set TROCAR_BROWSER to its path.');
  }
  return chromium.launch({ executablePath, args: flags });
}
