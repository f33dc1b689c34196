import type { Area } from '../../src/case/reading';

let pen: OffscreenCanvasRenderingContext2D | undefined;

/** The usual way to a network's input: a canvas crops and shrinks the frame, and is read back. */
export function throughCanvas(frame: VideoFrame, [left, top, right, bottom]: Area, size: number): ImageData {
  pen ??= new OffscreenCanvas(size, size).getContext('2d', {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;
  const [width, height] = [frame.displayWidth, frame.displayHeight];
  pen.drawImage(frame, left * width, top * height, (right - left) * width, (bottom - top) * height, 0, 0, size, size);
  return pen.getImageData(0, 0, size, size);
}
