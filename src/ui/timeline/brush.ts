import { type FrameTable, frameAt, timeOf } from '../../case/frame-table';
import { type Interval, overlapping } from '../../case/intervals';
import type { Span } from '../../case/span';

export type Pen = CanvasRenderingContext2D;

const hatches = new Map<string, CanvasPattern>();

export function hatch(pen: Pen, colour: string): CanvasPattern {
  const known = hatches.get(colour);
  if (known) return known;
  const tile = new OffscreenCanvas(6, 6).getContext('2d') as OffscreenCanvasRenderingContext2D;
  tile.fillStyle = `${colour}44`;
  tile.fillRect(0, 0, 6, 6);
  tile.strokeStyle = colour;
  tile.lineWidth = 1.4;
  tile.stroke(new Path2D('M-1 1 L1 -1 M0 6 L6 0 M5 7 L7 5'));
  const pattern = pen.createPattern(tile.canvas, 'repeat') as CanvasPattern;
  hatches.set(colour, pattern);
  return pattern;
}

/** Paints frames as pixels, at a cost that follows the timeline's width more than the number of intervals. */
export class Brush {
  readonly visible: Interval;
  /** The frame at each pixel's left edge. */
  readonly frames: Int32Array;
  private readonly scale: number;

  constructor(
    readonly pen: Pen,
    readonly width: number,
    /** Of a lane's bars. */
    readonly height: number,
    private readonly table: FrameTable,
    private readonly span: Span,
  ) {
    this.scale = width / (span.to - span.from);
    this.frames = new Int32Array(width + 2).map((_, x) => frameAt(table, span.from + x / this.scale));
    this.visible = { start: frameAt(table, span.from), end: frameAt(table, span.to) + 1 };
  }

  xOf(frame: number): number {
    return Math.round((timeOf(this.table, frame) - this.span.from) * this.scale);
  }

  inView<Item extends Interval>(items: readonly Item[]): Item[] {
    return overlapping(items, this.visible);
  }

  /** `spans` rise by their start. The shortest still gets a pixel; with `apart`, wide neighbours get one between them. */
  fill(spans: readonly Interval[], style: string | CanvasPattern, top: number, height: number, apart = false): void {
    this.pen.fillStyle = style;
    let [from, to] = [0, 0];
    for (const { start, end } of spans) {
      if (end <= (this.frames[to] as number)) continue;
      const left = Math.max(-1, this.xOf(start));
      const right = Math.min(this.width + 1, Math.max(left + 1, this.xOf(end)));
      if (left > to) {
        this.pen.fillRect(from, top, to - from, height);
        from = left;
      }
      to = Math.max(to, apart && right - left > 3 ? right - 1 : right);
    }
    this.pen.fillRect(from, top, to - from, height);
  }

  outline({ start, end }: Interval, top: number, height: number): void {
    const [left, right] = [Math.max(-3, this.xOf(start)), Math.min(this.width + 3, this.xOf(end))];
    this.pen.strokeStyle = '#fff';
    this.pen.lineWidth = 2;
    this.pen.strokeRect(left, top, Math.max(1, right - left), height);
  }

  /** Writes in an interval, if it fits. On a hatched one, the words get a plate. */
  write(text: string, { start, end }: Interval, baseline: number, hatched = false): void {
    const left = Math.max(0, this.xOf(start)) + 5;
    const room = Math.min(this.width, this.xOf(end)) - left - 3;
    if (room < 30 || this.pen.measureText(text).width > room) return;
    this.pen.fillStyle = '#0b0d10';
    if (hatched) {
      this.pen.fillRect(left - 3, baseline - 10.5, this.pen.measureText(text).width + 6, 13);
      this.pen.fillStyle = '#e8ecf2';
    }
    this.pen.fillText(text, left, baseline);
  }
}
