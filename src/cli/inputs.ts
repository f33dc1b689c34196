import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { IMAGE_FILE, naturalOrder } from '../formats/data-folder';

export interface Input {
  kind: 'videos' | 'images' | 'stills';
  paths: string[];
}

/** What one `analyze` argument stands for. */
export async function resolveInput(path: string, joined: string[], isSequence: boolean): Promise<Input> {
  const isFolder = (await stat(path).catch(() => undefined))?.isDirectory();
  if (!isFolder && !IMAGE_FILE.test(path)) return { kind: 'videos', paths: [path, ...joined] };
  if (joined.length > 0) throw new Error(`--join appends to a video, and ${path} is not one.`);
  if (!isFolder) return { kind: 'stills', paths: [path] };
  // Names that start with a dot are not pictures: macOS leaves "._" twins on memory sticks.
  const names = (await readdir(path, { withFileTypes: true }))
    .filter((entry) => !entry.isDirectory() && IMAGE_FILE.test(entry.name) && !entry.name.startsWith('.'))
    .map((entry) => entry.name);
  if (names.length === 0) throw new Error(`${path} has no images directly in it.`);
  return { kind: isSequence ? 'images' : 'stills', paths: names.sort(naturalOrder).map((name) => join(path, name)) };
}
