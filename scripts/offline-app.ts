import type { Plugin } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import manifest from '../package.json' with { type: 'json' };

/** Writes the web app's manifest, and the service worker with the list of every file. */
export const offlineApp: Plugin[] = VitePWA({
  strategies: 'injectManifest',
  srcDir: 'src/platform',
  filename: 'service-worker.ts',
  injectRegister: false,
  includeManifestIcons: false,
  injectManifest: { globPatterns: ['**/*'], maximumFileSizeToCacheInBytes: 100e6, rollupFormat: 'iife' },
  // Every host knows this ending, and not all know ".webmanifest".
  manifestFilename: 'manifest.json',
  manifest: {
    name: 'Trocar',
    short_name: 'Trocar',
    description: manifest.description,
    theme_color: '#161a21',
    background_color: '#0f1217',
    icons: [192, 512].map((side) => ({ src: `icon-${side}.png`, sizes: `${side}x${side}`, type: 'image/png' })),
  },
});
