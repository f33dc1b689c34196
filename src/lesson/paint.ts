/** What is laid over a clip's picture, on the screen and in the exported film alike. */
import { at, countWhile } from '../case/arrays';
import { itemAt } from '../case/intervals';
import type { Area, Point } from '../case/reading';
import { scenesAt } from '../case/scenes';
import { HeatPainter } from '../player/heat';
import { paintBoxes, paintPhase, paintRelations, paintTools } from '../privacy/overlays';
import { type Pen, penFor } from '../privacy/pen';
import { scenesOf } from './labels';
import type { Clip, Mark, Overlay } from './lesson';

/** The picture is magnified about `centre`, which stays where it is. */
export interface Zoom {
  scale: number;
  centre: Point;
}

export interface Sight {
  frame: number;
  shown: readonly Overlay[];
  marks: readonly Mark[];
  /** The bytes of the clip's heat file. */
  heat?: Uint8Array;
  /** The right places of a question. */
  areas?: readonly Area[];
  pointed?: Point;
  zoom?: Zoom;
}

const HEAT_OPACITY = 0.7;
// Neither occurs in tissue.
const [CHALK, RIGHT] = ['#4df3ff', '#5dff9b'];
const heatPainter = new HeatPainter();

function paintHeat(pen: Pen, clip: Clip, frame: number, bytes: Uint8Array): void {
  const index = countWhile(clip.heat?.maps ?? [], (map) => map.frame <= frame) - 1;
  if (!clip.heat || index < 0 || itemAt(clip.blurred, frame)) return;
  const { size, tools, maps } = clip.heat;
  const image = new ImageData(size, size * tools.length);
  const points = image.width * image.height;
  for (let point = 0; point < points; point++) image.data[4 * point + 3] = bytes[index * points + point] ?? 0;
  const scratch = penFor(image.width, image.height, true);
  scratch.putImageData(image, 0, 0);
  const nodes = scenesAt(scenesOf(clip), [frame])[0]?.nodes ?? [];
  const reading = {
    maps: scratch.canvas.transferToImageBitmap(),
    present: tools.map((id) => nodes.some(({ label }) => label === id)),
    area: at(maps, index).area,
  };
  const colours = tools.map((id) => clip.document.labels.find((label) => label.id === id)?.colour ?? null);
  heatPainter.paint(pen, reading, { colours, opacity: HEAT_OPACITY });
  reading.maps.close();
}

/** Over a dark edge, so that it shows on any tissue. */
function strokeBoldly(pen: Pen, path: Path2D, colour: string, width: number): void {
  Object.assign(pen, { lineCap: 'round', lineJoin: 'round', strokeStyle: '#000b', lineWidth: 1.7 * width });
  pen.stroke(path);
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  pen.stroke(path);
}

function paintMarks(pen: Pen, marks: readonly Mark[], line: number): void {
  const { width, height } = pen.canvas;
  const placed = marks.map(({ kind, points }) => {
    const path = points.map(([x, y]): Point => [x * width, y * height]);
    return { kind, path, from: at(path, 0), to: at(path, path.length - 1) };
  });
  const spotlights = placed.filter(({ kind }) => kind === 'spotlight');
  pen.save();
  for (const { from, to } of spotlights) {
    const dark = new Path2D();
    dark.rect(0, 0, width, height);
    dark.arc(...from, Math.max(height / 10, Math.hypot(to[0] - from[0], to[1] - from[1])), 0, 2 * Math.PI);
    pen.clip(dark, 'evenodd');
  }
  pen.fillStyle = '#000000b8';
  if (spotlights.length > 0) pen.fillRect(0, 0, width, height);
  pen.restore();
  for (const { kind, path, from, to } of placed) {
    if (kind === 'spotlight') continue;
    const stroke = new Path2D();
    stroke.moveTo(...from);
    for (const point of kind === 'pen' ? path : [to]) stroke.lineTo(...point);
    const heading = Math.atan2(to[1] - from[1], to[0] - from[0]);
    for (const turn of kind === 'arrow' ? [-0.5, 0.5] : []) {
      stroke.moveTo(...to);
      stroke.lineTo(to[0] - 5 * line * Math.cos(heading + turn), to[1] - 5 * line * Math.sin(heading + turn));
    }
    strokeBoldly(pen, stroke, CHALK, line);
  }
}

/** The picture fills the canvas. What marks a place in it is zoomed with it, and the names at its edges are not. */
export function paintSight(
  pen: Pen,
  clip: Clip,
  { frame, shown, marks, heat, areas = [], pointed, zoom }: Sight,
): void {
  const { width, height } = pen.canvas;
  const { scale, centre } = zoom ?? { scale: 1, centre: [0, 0] };
  const [scenes, line] = [scenesOf(clip), height / 110 / scale];
  pen.save();
  pen.transform(scale, 0, 0, scale, (1 - scale) * centre[0] * width, (1 - scale) * centre[1] * height);
  if (heat && shown.includes('heat')) paintHeat(pen, clip, frame, heat);
  paintMarks(pen, marks, line);
  if (shown.includes('names')) paintBoxes(pen, frame, scenes);
  for (const [left, top, right, bottom] of areas) {
    const box = new Path2D();
    box.roundRect(left * width, top * height, (right - left) * width, (bottom - top) * height, line);
    strokeBoldly(pen, box, RIGHT, line);
  }
  if (pointed) {
    const ring = new Path2D();
    ring.arc(pointed[0] * width, pointed[1] * height, 2 * line, 0, 2 * Math.PI);
    strokeBoldly(pen, ring, '#fff', line);
  }
  pen.restore();
  if (shown.includes('names')) paintTools(pen, frame, scenes);
  if (shown.includes('graph')) paintRelations(pen, frame, scenes);
  if (shown.includes('phase')) paintPhase(pen, frame, scenes);
}

export const heatBytesOf = async ({ heat }: Clip): Promise<Uint8Array | undefined> =>
  heat && new Uint8Array(await heat.file.arrayBuffer());
