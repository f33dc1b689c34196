import detector from '../../models/out-of-body.json';
import { drawPicture } from '../video/picture';
import type { FrameReader, RecordingInfo } from '../video/recording';
import { coloursOf, outsideScore, THUMBNAIL_SIDE } from './colours';
import { FieldFinder } from './field';
import { penFor } from './pen';
import type { Block } from './screening';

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
    const picture = await reader.read(frame);
    drawPicture(pen, picture);
    picture.pixels.close();
    const pixels = pen.getImageData(0, 0, width, height);
    scores[index] = outsideScore(detector, coloursOf(pixels));
    finder.add(pixels);
  }
  return { scores, field: finder.find() };
}
