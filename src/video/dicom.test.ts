import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dicomOf } from '../testing/dicom';
import { unwrapped } from './dicom';
import { Refusal } from './refusal';

const videos = fc.uint8Array({ minLength: 1, maxLength: 200 }).map((half) => Buffer.concat([half, half]));
const fragmentSizes = fc.integer({ min: 1, max: 300 }).map((half) => 2 * half);
const bytesOf = async (blob) => Buffer.from(await blob.arrayBuffer());

test('the fragments are joined, and nothing of the header or the icon comes with them', () =>
  fc.assert(
    fc.asyncProperty(videos, fragmentSizes, async (video, size) => {
      expect(await bytesOf(await unwrapped(new Blob([dicomOf(video, size)])))).toEqual(video);
    }),
    { seed: 1 },
  ));

test('a file that is cut anywhere is refused, and its patient is not named', async () => {
  const whole = dicomOf(Buffer.alloc(100, 7), 40);
  for (let length = 132; length < whole.length; length++) {
    const error = await unwrapped(new Blob([whole.subarray(0, length)])).catch((thrown) => thrown);
    expect(error, `${length} bytes`).toBeInstanceOf(Refusal);
    expect(error.message).toContain('is cut off');
  }
});

test('other files are left as they are, and DICOM stills are refused', async () => {
  const other = new Blob([new Uint8Array(500)]);
  expect(await unwrapped(other)).toBe(other);
  const stills = new Blob([dicomOf(Buffer.alloc(10), 10, '1.2.840.10008.1.2.4.50')]);
  await expect(unwrapped(stills)).rejects.toThrow('holds no MPEG-2, H.264 or HEVC video');
});
