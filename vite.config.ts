import react from '@vitejs/plugin-react';
import type { BuildEnvironmentOptions, Plugin } from 'vite';
import { defineConfig } from 'vitest/config';
import { fallbackSwitch } from './scripts/fallback-decoder.ts';
import { offlineApp } from './scripts/offline-app.ts';
import { notePackages, writeNotices } from './scripts/third-party.ts';
import { CONTENT_POLICY } from './src/cli/server.ts';

/** In the page too, for hosts that send no headers of ours. */
const contentPolicy: Plugin = {
  name: 'content-policy',
  // The development server's reloading needs a script in the page.
  apply: 'build',
  transformIndexHtml: () => [
    { tag: 'meta', attrs: { 'http-equiv': 'Content-Security-Policy', content: CONTENT_POLICY }, injectTo: 'head' },
  ],
};

const BUILDS: Record<string, BuildEnvironmentOptions> = {
  production: { outDir: 'dist/app', rolldownOptions: { input: ['index.html', 'headless.html', 'benchmark.html'] } },
  cli: { outDir: 'dist/cli', ssr: 'src/cli/trocar.ts', copyPublicDir: false },
  // A page that only the tests open.
  harness: {
    outDir: '.cache/harness',
    rolldownOptions: { input: ['e2e/harness/index.html'] },
  },
};

export default defineConfig(({ mode }) => ({
  base: './',
  plugins: [react(), contentPolicy, fallbackSwitch, notePackages, mode === 'production' && [writeNotices, offlineApp]],
  // tfjs repeats its licence in each of 1,500 files, a megabyte in all. third-party.txt states it once.
  worker: {
    format: 'es',
    plugins: () => [fallbackSwitch, notePackages],
    rolldownOptions: { output: { comments: false } },
  },
  build: { target: 'es2023', chunkSizeWarningLimit: 4000, reportCompressedSize: false, ...BUILDS[mode] },
  test: { include: ['src/**/*.test.ts'], testTimeout: 60_000, maxWorkers: '100%' },
}));
