/** The real frames and clips as small pictures, through ffmpeg. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DATA_FOLDER } from '../src/cli/places';
import type { Pixels } from '../src/privacy/colours';
import { readData } from './real-data';
import { jsonLines } from './trocar';

export interface FrameRow {
  path: string;
  set: string;
  operation: string;
  split: string;
  frame: number;
}

type Size = Omit<Pixels, 'data'>;

export const frameRows = (): FrameRow[] => jsonLines(readData('frames/index.jsonl'));

/** `input` is ffmpeg's arguments up to its output. */
export function thumbnails(input: string[], size: Size): Pixels[] {
  const output = `-fps_mode passthrough -s ${size.width}x${size.height} -pix_fmt rgba -f rawvideo -`.split(' ');
  const bytes = execFileSync('ffmpeg', ['-v', 'error', ...input, ...output], { maxBuffer: 1e9 });
  const length = 4 * size.width * size.height;
  return Array.from({ length: bytes.length / length }, (_, index) => ({
    ...size,
    data: new Uint8ClampedArray(bytes.subarray(index * length, (index + 1) * length)),
  }));
}

export function stillThumbnails(rows: readonly FrameRow[], size: Size): Pixels[] {
  mkdirSync('.cache', { recursive: true });
  const list = join('.cache', 'stills.txt');
  writeFileSync(list, rows.map(({ path }) => `file '${join(DATA_FOLDER, 'frames', path)}'\n`).join(''));
  const pictures = thumbnails(['-r', '1', '-f', 'concat', '-safe', '0', '-i', list], size);
  if (pictures.length !== rows.length) throw new Error('ffmpeg passed over some pictures.');
  return pictures;
}
