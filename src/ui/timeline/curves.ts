/** ProtoFlow's two distance curves, and its flags. */
import { type FrameTable, framesOfSeconds, secondOf } from '../../case/frame-table';
import type { Flag } from '../../protoflow/workflow';
import type { Brush } from './brush';

/** For each pixel column, the highest of the seconds that it covers. A value of `full` fills the row. */
export function paintCurve(
  { pen, width, frames }: Brush,
  table: FrameTable,
  values: Float32Array,
  full: number,
  colour: string,
  top: number,
  height: number,
): void {
  pen.fillStyle = colour;
  for (let x = 0, next = secondOf(table, frames[0] as number); x < width; x++) {
    const first = next;
    next = secondOf(table, frames[x + 1] as number);
    let highest = 0;
    for (let second = first; second < Math.max(next, first + 1); second++)
      highest = Math.max(highest, values[second] || 0);
    if (highest > 0) pen.fillRect(x, top + height, 1, -Math.max(1, Math.min(1, highest / full) * height));
  }
}

export function paintFlags(brush: Brush, table: FrameTable, flags: readonly Flag[], top: number, height: number): void {
  const spans = brush.inView(flags.map((flag) => framesOfSeconds(table, flag)));
  brush.fill(spans, '#ffc46b77', top, height);
  brush.pen.fillStyle = '#ffc46b';
  for (const { start } of spans) brush.pen.fill(new Path2D(`M${brush.xOf(start)} ${top}l10 5l-8 4v${height - 9}h-2z`));
}
