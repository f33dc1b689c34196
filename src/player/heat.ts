import type { Reading } from '../case/reading';

export interface HeatStyle {
  /** For each tool, its colour, or null to leave it out. */
  colours: (string | null)[];
  /** 0 draws nothing. */
  opacity: number;
}

function scratchPen(): OffscreenCanvasRenderingContext2D {
  return new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
}

/** Lays the maps of the tools that are present over the picture. */
export class HeatPainter {
  private readonly tinted = scratchPen();
  private readonly mixed = scratchPen();

  paint(
    pen: OffscreenCanvasRenderingContext2D,
    { maps, present, area }: Pick<Reading, 'maps' | 'present' | 'area'>,
    { colours, opacity }: HeatStyle,
  ): void {
    if (!maps || opacity === 0 || !present.some((isPresent, tool) => isPresent && colours[tool])) return;
    const { tinted, mixed } = this;
    const size = maps.width;
    for (const { canvas } of [tinted, mixed]) if (canvas.width !== size) canvas.width = canvas.height = size;

    // Mixed while small, so that the picture is covered once however many tools there are.
    mixed.clearRect(0, 0, size, size);
    colours.forEach((colour, tool) => {
      if (!colour || !present[tool]) return;
      tinted.globalCompositeOperation = 'copy';
      tinted.drawImage(maps, 0, -tool * size);
      tinted.globalCompositeOperation = 'source-in';
      tinted.fillStyle = colour;
      tinted.fillRect(0, 0, size, size);
      mixed.drawImage(tinted.canvas, 0, 0);
    });

    const [left, top, right, bottom] = area;
    const { width, height } = pen.canvas;
    pen.globalAlpha = opacity;
    pen.drawImage(mixed.canvas, left * width, top * height, (right - left) * width, (bottom - top) * height);
    pen.globalAlpha = 1;
  }
}
