import { drawPicture, type Picture, type Size, stillPicture } from './picture';

/** A picture shown at `own` size, set on black in the middle of `frame` if its shape is another. Takes it over. */
export function fitted(picture: Picture, own: Size, frame: Size): Picture {
  const [across, down] = [frame.width / own.width, frame.height / own.height];
  if (picture.damage || Math.abs(across / down - 1) < 0.01) return picture;
  const scale = Math.min(across, down);
  const pen = new OffscreenCanvas(frame.width, frame.height).getContext('2d', {
    alpha: false,
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;
  const [width, height] = [own.width * scale, own.height * scale];
  drawPicture(pen, picture, { x: (frame.width - width) / 2, y: (frame.height - height) / 2, width, height });
  picture.pixels.close();
  return stillPicture(pen.canvas);
}
