import { at } from '../case/arrays';
import { steadyTable } from '../case/frame-table';
import { type Picture, stillPicture } from './picture';
import { independentReader, type Recording } from './recording';

async function decodeImage(file: File): Promise<Picture> {
  const image = await createImageBitmap(file).catch((cause: unknown) => {
    throw new Error(
      `${file.name} ${file.size ? 'is not a readable image: it is cut off, damaged or something else.' : 'is empty (0 bytes).'}`,
      { cause },
    );
  });
  try {
    // A VideoFrame made straight from the bitmap would keep a photograph's EXIF turn as a note, which samplers ignore.
    const upright = new OffscreenCanvas(image.width, image.height);
    upright.getContext('2d', { willReadFrequently: true })?.drawImage(image, 0, 0);
    return stillPicture(upright);
  } finally {
    image.close();
  }
}

/** Images as the frames of one recording, `rate` to the second. */
export async function openImages(files: readonly File[], rate: number): Promise<Recording> {
  const first = await decodeImage(at(files, 0));
  const read = async (frame: number): Promise<Picture> =>
    frame === 0 ? { ...first, pixels: first.pixels.clone() } : decodeImage(at(files, frame));
  return {
    table: steadyTable(files.length, rate),
    width: first.pixels.displayWidth,
    height: first.pixels.displayHeight,
    codec: 'images',
    reader: () => independentReader(read),
    close: () => first.pixels.close(),
  };
}
