import { at } from '../case/arrays';
import { type FrameTable, steadyTable } from '../case/frame-table';
import { oneFrame } from '../case/intervals';
import { fitted } from './fit';
import { missingPicture, type Picture, type Size, stillPicture } from './picture';
import { independentReader, type Recording } from './recording';

// More unreadable images than this at the start mean the wrong folder, and not damage.
const MOST_TRIES = 25;

async function decodeImage(file: File): Promise<Picture | undefined> {
  const image = await createImageBitmap(file).catch(() => undefined);
  // A file that has gone is not a damaged one, and reading it says so.
  if (!image) return void (await file.slice(0, 1).arrayBuffer());
  try {
    // A VideoFrame made straight from the bitmap would keep a photograph's EXIF turn as a note, which samplers ignore.
    const upright = new OffscreenCanvas(image.width, image.height);
    upright.getContext('2d', { willReadFrequently: true })?.drawImage(image, 0, 0);
    return stillPicture(upright);
  } finally {
    image.close();
  }
}

async function firstReadable(files: readonly File[]): Promise<Picture & { frame: number }> {
  for (const [frame, file] of files.slice(0, MOST_TRIES).entries()) {
    const picture = await decodeImage(file);
    if (picture) return { ...picture, frame };
  }
  const { name, size } = at(files, 0);
  throw new Error(
    `${name} ${size ? 'is not a readable image: it is cut off, damaged or something else.' : 'is empty (0 bytes).'}`,
  );
}

const sizeOf = ({ pixels }: Picture): Size => ({ width: pixels.displayWidth, height: pixels.displayHeight });

/** Images as the frames of one recording, at the size of the first: `rate` to the second, or as `table` has them. */
export async function openImages(files: readonly File[], rate: number, table?: FrameTable): Promise<Recording> {
  const { frame: firstFrame, ...first } = await firstReadable(files);
  const size = sizeOf(first);
  const read = async (frame: number): Promise<Picture> => {
    if (frame === firstFrame) return { ...first, pixels: first.pixels.clone() };
    const picture = await decodeImage(at(files, frame));
    return picture ? fitted(picture, sizeOf(picture), size) : missingPicture(oneFrame(frame));
  };
  return {
    table: table ?? steadyTable(files.length, rate),
    ...size,
    codec: 'images',
    reader: () => independentReader(read),
    close: () => first.pixels.close(),
  };
}
