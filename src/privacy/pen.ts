export type Pen = OffscreenCanvasRenderingContext2D;

export function penFor(width: number, height: number, alpha = false): Pen {
  return new OffscreenCanvas(width, height).getContext('2d', { alpha, willReadFrequently: false }) as Pen;
}
