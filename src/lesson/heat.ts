import { at, countWhile } from '../case/arrays';
import type { Interval } from '../case/intervals';
import { ABSENT, type Lanes, overlay, type Run } from '../case/lanes';
import type { Area } from '../case/reading';
import { mediumOf } from './file';
import type { Heat } from './lesson';
import type { FrameMaps } from './maps';

/** The first of them may lie before the span, and then stands for its first frame. */
const placesOf = (maps: Heat['maps'], { start }: Interval): Heat['maps'] =>
  maps.map(({ frame, area }) => ({
    frame: Math.max(0, frame - start),
    area: area.map((side) => Math.max(0, Math.min(1, side))) as Area,
  }));

/** `tools` are the labels of the model's tools, in its order. */
export async function heatOf(found: readonly FrameMaps[], tools: string[], span: Interval): Promise<Heat> {
  const file = await mediumOf(new Blob(found.map(({ alpha }) => alpha)), 'heat');
  return { file, size: at(found, 0).size, tools, maps: placesOf([...found], span) };
}

export async function heatIn({ file, size, tools, maps }: Heat, span: Interval): Promise<Heat> {
  const first = Math.max(0, countWhile(maps, ({ frame }) => frame <= span.start) - 1);
  const end = countWhile(maps, ({ frame }) => frame < span.end);
  const bytes = size ** 2 * tools.length;
  const kept = await file.slice(first * bytes, end * bytes).arrayBuffer();
  return { file: await mediumOf(kept, 'heat'), size, tools, maps: placesOf(maps.slice(first, end), span) };
}

/** What the model said as it made the maps, for a clip that is cut before the case's analysis has reached it. */
export function toolsSeen(found: readonly FrameMaps[], tools: readonly string[], span: Interval): Lanes {
  const edge = (index: number): number => Math.max(0, (found[index]?.frame ?? span.end) - span.start);
  const laneOf = (id: string, tool: number): Run[] =>
    found.map(({ present }, index) => ({
      start: edge(index),
      end: edge(index + 1),
      value: present[tool] ? id : ABSENT,
      origin: 'accepted',
    }));
  return Object.fromEntries(tools.map((id, tool) => [id, overlay([], laneOf(id, tool))]));
}
