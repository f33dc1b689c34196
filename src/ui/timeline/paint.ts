import { at } from '../../case/arrays';
import { frameAt, timeOf } from '../../case/frame-table';
import { runsWhere } from '../../case/intervals';
import type { Proposals } from '../../case/proposals';
import type { Span } from '../../case/span';
import type { Label } from '../../case/vocabulary';
import type { OpenCase } from '../../state/store';
import { clockTime } from '../common/format';

export const RULER_HEIGHT = 24;
export const LANE_HEIGHT = 22;

const TICK_STEPS = [0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200];
const LEAST_TICK_GAP = 72;

export interface Scene {
  current: OpenCase;
  tools: readonly Label[];
  proposals: Proposals | undefined;
  span: Span;
}

type Pen = CanvasRenderingContext2D;

const hatches = new Map<string, CanvasPattern>();

function hatch(pen: Pen, colour: string): CanvasPattern {
  const known = hatches.get(colour);
  if (known) return known;
  const tile = new OffscreenCanvas(6, 6).getContext('2d') as OffscreenCanvasRenderingContext2D;
  tile.fillStyle = `${colour}55`;
  tile.fillRect(0, 0, 6, 6);
  tile.strokeStyle = colour;
  tile.lineWidth = 1.6;
  tile.stroke(new Path2D('M-1 1 L1 -1 M0 6 L6 0 M5 7 L7 5'));
  const pattern = pen.createPattern(tile.canvas, 'repeat') as CanvasPattern;
  hatches.set(colour, pattern);
  return pattern;
}

function paintRuler(pen: Pen, { from, to }: Span, width: number): void {
  const step = TICK_STEPS.find((seconds) => (seconds / (to - from)) * width >= LEAST_TICK_GAP) ?? 14400;
  pen.font = '11px system-ui, sans-serif';
  pen.fillStyle = '#9aa4b2';
  for (let tick = Math.ceil(from / step); tick * step < to; tick++) {
    const x = Math.round(((tick * step - from) / (to - from)) * width);
    pen.fillRect(x, 8, 1, RULER_HEIGHT - 10);
    pen.fillText(clockTime(tick * step, step < 1 ? 1 : 0), x + 5, 17);
  }
}

/** For each pixel column, the highest of `values` over the grid slots that it covers. */
function columnMaxima(values: ArrayLike<number>, edges: Int32Array): Float32Array {
  const maxima = new Float32Array(edges.length - 1);
  for (let x = 0; x < maxima.length; x++) {
    const first = edges[x] as number;
    let highest = values[first] as number;
    for (let slot = first + 1; slot < (edges[x + 1] as number); slot++)
      highest = Math.max(highest, values[slot] as number);
    maxima[x] = highest;
  }
  return maxima;
}

/** Paints by pixel column, so that a short use of a tool still shows in a long case. */
export function paintTimeline(pen: Pen, width: number, { current, tools, proposals, span }: Scene): void {
  paintRuler(pen, span, width);
  if (!proposals) return;
  const { table, drawn } = current;
  const scale = width / (span.to - span.from);
  const edges = Int32Array.from({ length: width + 1 }, (_, x) =>
    proposals.grid.slotOf(frameAt(table, span.from + x / scale)),
  );
  const runsOf = (values: ArrayLike<number>): ReturnType<typeof runsWhere> => {
    const maxima = columnMaxima(values, edges);
    return runsWhere(width, (x) => maxima[x] === 1);
  };
  const analysed = runsOf(proposals.analysed);
  const height = LANE_HEIGHT - 3;

  tools.forEach(({ name, colour }, tool) => {
    const top = RULER_HEIGHT + tool * LANE_HEIGHT;
    const { scores, present } = at(proposals.lanes, tool);
    pen.fillStyle = '#0d1015';
    pen.fillRect(0, top, width, height);
    pen.fillStyle = '#212732';
    for (const { start, end } of analysed) pen.fillRect(start, top, end - start, height);

    pen.fillStyle = `${colour}38`;
    columnMaxima(scores, edges).forEach((score, x) => {
      if (score * height > 1) pen.fillRect(x, top + height, 1, -score * height);
    });
    pen.fillStyle = hatch(pen, colour);
    for (const { start, end } of runsOf(present)) pen.fillRect(start, top, end - start, drawn ? height - 6 : height);

    pen.fillStyle = colour;
    for (const { start, end } of drawn?.[name] ?? []) {
      pen.fillRect(
        (timeOf(table, start) - span.from) * scale,
        top + height - 4,
        (timeOf(table, end) - timeOf(table, start)) * scale,
        4,
      );
    }
  });
}
