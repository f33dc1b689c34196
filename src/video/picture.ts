import type { Interval } from '../case/intervals';

/** How stored pixels become the displayed picture: swap the axes, then mirror. */
export interface Orientation {
  transpose: boolean;
  mirrorX: boolean;
  mirrorY: boolean;
}

/** A decoded frame. It has one owner, who closes `pixels`. */
export interface Picture {
  pixels: VideoFrame;
  orientation: Orientation;
  /** If the frame has no picture, the damaged stretch that it lies in. `pixels` are then black. */
  damage?: Interval;
}

export interface Size {
  width: number;
  height: number;
}

export const UPRIGHT: Orientation = { transpose: false, mirrorX: false, mirrorY: false };

/** From a container's clockwise rotation in degrees, followed by its horizontal flip. */
export function orientationOf(rotation: number, flip: boolean): Orientation {
  return {
    transpose: rotation % 180 !== 0,
    mirrorX: (rotation === 90 || rotation === 180) !== flip,
    mirrorY: rotation >= 180,
  };
}

export function stillPicture(image: CanvasImageSource): Picture {
  return { pixels: new VideoFrame(image, { timestamp: 0 }), orientation: UPRIGHT };
}

/** Takes `buffer` over, which spares a copy. */
export function frameOf(buffer: ArrayBuffer, init: Omit<VideoFrameBufferInit, 'timestamp'>): VideoFrame {
  return new VideoFrame(buffer, { ...init, timestamp: 0, transfer: [buffer] } as VideoFrameBufferInit);
}

export function missingPicture(damage: Interval): Picture {
  // Opaque, since Chromium draws even RGBX by its fourth byte.
  const black = new Uint8Array(16 * 16 * 4).map((_, byte) => (byte % 4 === 3 ? 255 : 0));
  const pixels = frameOf(black.buffer, { format: 'RGBX', codedWidth: 16, codedHeight: 16 });
  return { pixels, orientation: UPRIGHT, damage };
}

/** Fills the whole canvas, or a place on it, with the picture as it is meant to be seen. */
export function drawPicture(
  pen: OffscreenCanvasRenderingContext2D,
  { pixels, orientation }: { pixels: CanvasImageSource; orientation: Orientation },
  { x, y, width, height } = { x: 0, y: 0, width: pen.canvas.width, height: pen.canvas.height },
): void {
  const { transpose, mirrorX, mirrorY } = orientation;
  pen.setTransform(
    mirrorX ? -width : width,
    0,
    0,
    mirrorY ? -height : height,
    mirrorX ? x + width : x,
    mirrorY ? y + height : y,
  );
  if (transpose) pen.transform(0, 1, 1, 0, 0, 0);
  pen.drawImage(pixels, 0, 0, 1, 1);
  pen.resetTransform();
}

export type ImageType = 'image/png' | 'image/jpeg';

/** The picture as it is displayed at `size`, or scaled to `width`. Closes it. */
export function imageOf(picture: Picture, size: Size, type: ImageType, width = size.width): Promise<Blob> {
  const canvas = new OffscreenCanvas(width, Math.ceil((width * size.height) / size.width));
  drawPicture(canvas.getContext('2d', { alpha: false }) as OffscreenCanvasRenderingContext2D, picture);
  picture.pixels.close();
  return canvas.convertToBlob({ type, quality: 0.92 });
}
