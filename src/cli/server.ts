import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import sirv from 'sirv';
import { LOCAL_SAMPLE, SAMPLE } from '../video/sample.ts';

/** The browser itself then refuses any request beyond the app and the sample. */
export const CONTENT_POLICY = [
  "default-src 'self' blob: data:",
  "script-src 'self' blob: 'unsafe-eval'",
  "style-src 'self' 'unsafe-inline'",
  `connect-src 'self' blob: ${SAMPLE.address}`,
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

export interface Served {
  url: string;
  server: Server;
}

/** Serves the files in `root`, and the sample clip if `data` holds it. Port 0 takes any free one. */
export async function serve(root: string, { port = 0, host = '127.0.0.1', data = '' } = {}): Promise<Served> {
  // In "dev" mode sirv looks at the disk on each request, so a rebuild or a late copy of the data is seen.
  const app = sirv(root, { dev: true, etag: true });
  const clips = sirv(join(data, 'clips'), { dev: true, etag: true });
  const server = createServer((request, response) => {
    response.setHeader('Content-Security-Policy', `${CONTENT_POLICY}; frame-ancestors 'self'`);
    // The app asks for whole files only, and a backward range would make sirv throw and end the server.
    request.headers.range = undefined;
    const isSample = data !== '' && request.url === `/${LOCAL_SAMPLE}`;
    if (isSample) request.url = `/${SAMPLE.name}`;
    (isSample ? clips : app)(request, response);
  });
  await once(server.listen(port, host), 'listening');
  return {
    server,
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}/`,
  };
}
