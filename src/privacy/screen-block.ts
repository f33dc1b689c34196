import detector from '../../models/out-of-body.json';
import { drawPicture } from '../video/picture';
import type { FrameReader, RecordingInfo } from '../video/recording';
import { coloursOf, outsideScore, THUMBNAIL_SIDE } from './colours';
import { FieldFinder } from './field';
import { penFor } from './pen';
import type { Block } from './screening';

let whole: { image: ImageData; pen: OffscreenCanvasRenderingContext2D } | undefined;

/** A frame that is drawn as it is stays in Chromium's image cache, which a whole case fills with hundreds of megabytes. */
async function onCanvas(frame: VideoFrame): Promise<OffscreenCanvas> {
  const { width, height } = frame.visibleRect as DOMRectReadOnly;
  if (whole?.image.width !== width || whole.image.height !== height)
    whole = { image: new ImageData(width, height), pen: penFor(width, height) };
  await frame.copyTo(whole.image.data, { format: 'RGBA' });
  whole.pen.putImageData(whole.image, 0, 0);
  return whole.pen.canvas;
}

/** Looks at each of `frames` for a view outside the body, and at all of them for the scope's rim. */
export async function screenBlock(
  reader: FrameReader,
  size: Pick<RecordingInfo, 'width' | 'height'>,
  frames: readonly number[],
): Promise<Block> {
  const scale = THUMBNAIL_SIDE / Math.max(size.width, size.height);
  const [width, height] = [Math.ceil(scale * size.width), Math.ceil(scale * size.height)];
  const pen = penFor(width, height);
  const finder = new FieldFinder(width, height);
  const scores = new Float32Array(frames.length);
  for (const [index, frame] of frames.entries()) {
    const { pixels: decoded, orientation } = await reader.read(frame);
    drawPicture(pen, { pixels: await onCanvas(decoded).finally(() => decoded.close()), orientation });
    const pixels = pen.getImageData(0, 0, width, height);
    scores[index] = outsideScore(detector, coloursOf(pixels));
    finder.add(pixels);
  }
  return { scores, field: finder.find() };
}
