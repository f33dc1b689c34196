import { defineConfig } from '@playwright/test';
import { findBrowser, SOFTWARE_GPU_FLAGS } from './src/cli/browser';

const executablePath = findBrowser();

export default defineConfig({
  testDir: 'e2e',
  globalSetup: './e2e/set-up.ts',
  timeout: 180_000,
  expect: { timeout: 45_000 },
  // With the service worker, each test would fetch the whole app for offline use.
  use: { actionTimeout: 45_000, serviceWorkers: 'block' },
  // A test seldom keeps two cores busy. One that must keep up with a clock takes the lock `-exclusive-`.
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  projects: [
    { name: 'wasm', grepInvert: /@webgpu/, use: { launchOptions: { executablePath } } },
    // A software adapter is slow, and slower beside another.
    {
      name: 'webgpu',
      grep: /@webgpu|@both/,
      timeout: 360_000,
      expect: { timeout: 120_000 },
      use: { launchOptions: { executablePath, args: SOFTWARE_GPU_FLAGS }, actionTimeout: 120_000 },
    },
  ],
});
