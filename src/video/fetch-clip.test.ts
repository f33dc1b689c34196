import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, expect, test } from 'vitest';
import { fetchClip } from './fetch-clip';

const body = Buffer.alloc(300_000, 'clip');
const BODIES = { '/right': body, '/short': body.subarray(1), '/long': Buffer.concat([body, body]) };
const mock = createServer(({ url }, response) => {
  if (url === '/dropped') response.destroy();
  else response.writeHead(BODIES[url] ? 200 : 404).end(BODIES[url]);
});
await once(mock.listen(0, '127.0.0.1'), 'listening');
afterAll(() => mock.close());

function download(path, progressed = () => {}) {
  const address = `http://127.0.0.1:${mock.address().port}${path}`;
  const sha256 = createHash('sha256').update(body).digest('hex');
  return fetchClip({ name: 'clip.mp4', address, bytes: body.length, sha256 }, new AbortController().signal, progressed);
}

test('the right clip arrives whole, with progress', async () => {
  const shares = [];
  const file = await download('/right', (share) => shares.push(share));
  expect(body.equals(Buffer.from(await file.arrayBuffer()))).toBe(true);
  expect(shares.at(-1)).toBe(1);
});

test.each([
  ['/short', 'checksum'],
  ['/long', 'checksum'],
  ['/gone', 'answered 404'],
  ['/dropped', 'Check the connection'],
])('%s is refused with its cause', (path, cause) => expect(download(path)).rejects.toThrow(cause));
