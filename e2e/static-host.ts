import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';

const SUB_PATH = '/teaching/trocar/';
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };

/** The plainest host: the build under a sub-path, with no header but four types. */
export async function staticHost() {
  let assets = 'assets/';
  const read = async (address) => {
    const { pathname } = new URL(address, 'http://host');
    const path = pathname.slice(SUB_PATH.length) || 'index.html';
    if (!pathname.startsWith(SUB_PATH) || (path.includes('/') && !path.startsWith(assets))) throw new Error('Missing');
    const bytes = await readFile(join('dist/app', path.replace(assets, 'assets/')));
    const listsAssets = assets !== 'assets/' && /\.html$|^service-worker/.test(path);
    const renamed = () => String(bytes).replaceAll('assets/', assets).replaceAll('"revision":"', '"revision":"next');
    return { type: TYPES[extname(path)] ?? 'application/octet-stream', body: listsAssets ? renamed() : bytes };
  };
  const server = createServer((request, response) =>
    read(request.url).then(
      ({ type, body }) => response.writeHead(200, { 'content-type': type }).end(body),
      () => response.writeHead(404).end(),
    ),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}${SUB_PATH}`,
    /** Puts up a next version, in which every script, worker and model has a new address and the old ones are gone. */
    release: () => {
      assets = 'next/';
    },
    stop: () => server.close().closeAllConnections(),
  };
}
