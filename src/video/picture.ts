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

/** Fills the whole canvas with the picture as it is meant to be seen. */
export function drawPicture(pen: OffscreenCanvasRenderingContext2D, { pixels, orientation }: Picture): void {
  const { width, height } = pen.canvas;
  const { transpose, mirrorX, mirrorY } = orientation;
  pen.setTransform(
    mirrorX ? -width : width,
    0,
    0,
    mirrorY ? -height : height,
    mirrorX ? width : 0,
    mirrorY ? height : 0,
  );
  if (transpose) pen.transform(0, 1, 1, 0, 0, 0);
  pen.drawImage(pixels, 0, 0, 1, 1);
  pen.resetTransform();
}
