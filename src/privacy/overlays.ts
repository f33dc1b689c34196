/** What can be drawn over an exported picture: names, boxes and heat maps. */
import { at } from '../case/arrays';
import { itemAt } from '../case/intervals';
import { PHASE_LANE, runsOf } from '../case/lanes';
import type { Area, FrameReading } from '../case/reading';
import { CLOSE, CLOSE_NAME } from '../case/scene-graph';
import { type SceneSource, scenesAt } from '../case/scenes';
import { type Label, titleOf, type Word, wordsOf } from '../case/vocabulary';
import { HeatPainter } from '../player/heat';
import type { Pen } from './pen';

export interface Overlays {
  /** The case's labels, with the model's proposals where there are none. */
  scenes: SceneSource;
  names: boolean;
  /** `tools` are the model's, in its order. */
  heat?: { tools: Label[]; opacity: number };
}

const INK = '#0b0d10';
const heatPainter = new HeatPainter();

/** The maps of the tools that the case has in view, so that one which a person has rejected shows none. */
export function paintHeat(pen: Pen, frame: number, reading: FrameReading, { scenes, heat }: Overlays): void {
  if (!heat) return;
  const [scene] = scenesAt(scenes, [frame]);
  const present = scene ? heat.tools.map(({ id }) => scene.nodes.some(({ label }) => label === id)) : reading.present;
  heatPainter.paint(pen, { ...reading, present }, { ...heat, colours: heat.tools.map(({ colour }) => colour) });
}

type Named = Pick<Word, 'name' | 'colour'>;

const lineOf = ({ canvas }: Pen): number => Math.min(canvas.width, canvas.height) / 18;
const wordIn = (scenes: SceneSource, id: string | undefined): Word | undefined =>
  wordsOf(scenes).find((word) => word.id === id);

function plateWidth(pen: Pen, word: Named): number {
  const line = lineOf(pen);
  Object.assign(pen, { font: `600 ${0.6 * line}px sans-serif`, textBaseline: 'middle', lineWidth: line / 16 });
  return pen.measureText(titleOf(word)).width + 0.6 * line;
}

/** Writes a name on a plate, moved to lie within the picture. It is filled if decided, and outlined if proposed. */
function paintName(pen: Pen, word: Named, decided: boolean, left: number, top: number): void {
  const [width, line] = [plateWidth(pen, word), lineOf(pen)];
  const [x, y] = [Math.max(0, Math.min(pen.canvas.width - width, left)), Math.max(0, top)];
  pen.beginPath();
  pen.roundRect(x, y, width, line, line / 5);
  pen.fillStyle = decided ? word.colour : INK;
  pen.strokeStyle = word.colour;
  pen.fill();
  pen.stroke();
  pen.fillStyle = decided ? INK : word.colour;
  pen.fillText(titleOf(word), x + 0.3 * line, y + 0.54 * line);
}

function namedAt(scenes: SceneSource, frame: number): { word: Word; decided: boolean; box?: Area }[] {
  const [scene] = scenesAt(scenes, [frame]);
  return (scene?.nodes ?? []).flatMap(({ label, box }) => {
    const word = wordIn(scenes, label);
    return word ? [{ word, box, decided: Boolean(scene?.drawn || itemAt(runsOf(scenes.lanes, label), frame)) }] : [];
  });
}

/** At the top left. */
export function paintPhase(pen: Pen, frame: number, scenes: SceneSource): void {
  const decided = itemAt(runsOf(scenes.lanes, PHASE_LANE), frame);
  const phase = wordIn(scenes, (decided ?? itemAt(runsOf(scenes.proposed ?? {}, PHASE_LANE), frame))?.value);
  if (phase) paintName(pen, phase, decided !== undefined, lineOf(pen) / 2, lineOf(pen) / 2);
}

/** Those with no box, at the bottom left. */
export function paintTools(pen: Pen, frame: number, scenes: SceneSource): void {
  const line = lineOf(pen);
  const tools = namedAt(scenes, frame).filter(({ word, box }) => word.kind === 'tool' && !box);
  for (const [row, { word, decided }] of tools.entries())
    paintName(pen, word, decided, line / 2, pen.canvas.height - line * (1.5 + 1.2 * row));
}

export function paintBoxes(pen: Pen, frame: number, scenes: SceneSource): void {
  const { width, height } = pen.canvas;
  for (const { word, decided, box } of namedAt(scenes, frame)) {
    if (!box) continue;
    const [left, top, right, bottom] = [box[0] * width, box[1] * height, box[2] * width, box[3] * height];
    paintName(pen, word, decided, left, top - lineOf(pen));
    pen.strokeRect(left, top, right - left, bottom - top);
  }
}

const MOST_RELATIONS = 6;

/** The scene graph at the bottom right, a row a relation. Mere closeness shows only where nothing acts. */
export function paintRelations(pen: Pen, frame: number, scenes: SceneSource): void {
  const { nodes = [], edges = [] } = scenesAt(scenes, [frame])[0] ?? {};
  const acts = edges.filter(({ verb }) => verb !== CLOSE);
  const line = lineOf(pen);
  for (const [row, { from, verb, to }] of (acts.length > 0 ? acts : edges).slice(0, MOST_RELATIONS).entries()) {
    const action = titleOf(wordIn(scenes, verb) ?? { name: CLOSE_NAME }).toLowerCase();
    const link = { name: `${action} →`, colour: '#c8ced8' };
    let left = pen.canvas.width - line / 2;
    for (const word of [wordIn(scenes, at(nodes, to).label), link, wordIn(scenes, at(nodes, from).label)]) {
      if (!word) continue;
      left -= plateWidth(pen, word);
      paintName(pen, word, true, left, pen.canvas.height - line * (1.5 + 1.2 * row));
    }
  }
}

/** The phase, the tools, and each drawn box with its name. */
export function paintNames(pen: Pen, frame: number, { scenes }: Overlays): void {
  pen.save();
  for (const paint of [paintPhase, paintBoxes, paintTools]) paint(pen, frame, scenes);
  pen.restore();
}
