export type Pen = OffscreenCanvasRenderingContext2D;

export function penFor(width: number, height: number): Pen {
  return new OffscreenCanvas(width, height).getContext('2d', { alpha: false, willReadFrequently: false }) as Pen;
}
