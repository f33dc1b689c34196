/**
 * Keeps one whole version of the app for use offline. A newer one waits until no tab runs this one, since taking over
 * deletes this one's files.
 */
import { cacheNames } from 'workbox-core';
import { type PrecacheEntry, precacheAndRoute } from 'workbox-precaching';

// TypeScript cannot hold a page's types and a service worker's in one project.
declare const self: {
  __WB_MANIFEST: PrecacheEntry[];
  clients: { claim(): Promise<void>; matchAll(options: ClientQueryOptions): Promise<{ url: string }[]> };
  registration: { scope: string };
  skipWaiting(): Promise<void>;
  addEventListener(
    type: 'install' | 'activate' | 'message',
    listener: (
      event: MessageEvent & { waitUntil(work: Promise<unknown>): void; addRoutes?(rule: object): void },
    ) => void,
  ): void;
};

precacheAndRoute(self.__WB_MANIFEST, { ignoreURLParametersMatching: [/./] });

// Where it can, the browser then reads the bulk of the app from the cache itself, with no trip through this worker.
self.addEventListener('install', (event) =>
  event.addRoutes?.({ condition: { urlPattern: 'assets/*' }, source: { cacheName: cacheNames.precache } }),
);

// The tab of the first visit is then served from here too, without a reload.
self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));

/** A tab asks for this version now. It hears back only if other tabs stand in the way. */
async function takeOver(asker: MessageEventSource | null): Promise<void> {
  const tabs = await self.clients.matchAll({ type: 'window', includeUncontrolled: true });
  if (tabs.filter(({ url }) => url.startsWith(self.registration.scope)).length > 1) asker?.postMessage('other tabs');
  else await self.skipWaiting();
}

self.addEventListener('message', (event) => event.waitUntil(takeOver(event.source)));
