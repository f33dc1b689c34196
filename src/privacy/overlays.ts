/** What can be drawn over an exported picture: names, boxes and heat maps. */
import { itemAt } from '../case/intervals';
import { PHASE_LANE, runsOf } from '../case/lanes';
import type { FrameReading } from '../case/reading';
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

/** Writes a name on a plate, moved to lie within the picture. It is filled if decided, and outlined if proposed. */
function paintName(pen: Pen, word: Word, decided: boolean, left: number, top: number, line: number): void {
  const title = titleOf(word);
  const width = pen.measureText(title).width + 0.6 * line;
  const [x, y] = [Math.max(0, Math.min(pen.canvas.width - width, left)), Math.max(0, top)];
  pen.beginPath();
  pen.roundRect(x, y, width, line, line / 5);
  pen.fillStyle = decided ? word.colour : INK;
  pen.strokeStyle = word.colour;
  pen.fill();
  pen.stroke();
  pen.fillStyle = decided ? INK : word.colour;
  pen.fillText(title, x + 0.3 * line, y + 0.54 * line);
}

/** The phase at the top left, the tools at the bottom left, and each drawn box with its name. */
export function paintNames(pen: Pen, frame: number, { scenes }: Overlays): void {
  const { width, height } = pen.canvas;
  const line = Math.min(width, height) / 18;
  const wordOf = (id: string | undefined): Word | undefined => wordsOf(scenes).find((word) => word.id === id);
  pen.save();
  Object.assign(pen, { font: `600 ${0.6 * line}px sans-serif`, textBaseline: 'middle', lineWidth: line / 16 });

  const decidedPhase = itemAt(runsOf(scenes.lanes, PHASE_LANE), frame);
  const phase = wordOf((decidedPhase ?? itemAt(runsOf(scenes.proposed ?? {}, PHASE_LANE), frame))?.value);
  if (phase) paintName(pen, phase, decidedPhase !== undefined, line / 2, line / 2, line);

  const [scene] = scenesAt(scenes, [frame]);
  let listed = 0;
  for (const { label, box } of scene?.nodes ?? []) {
    const word = wordOf(label);
    const decided = Boolean(scene?.drawn || itemAt(runsOf(scenes.lanes, label), frame));
    if (word && box) {
      const [left, top, right, bottom] = [box[0] * width, box[1] * height, box[2] * width, box[3] * height];
      paintName(pen, word, decided, left, top - line, line);
      pen.strokeRect(left, top, right - left, bottom - top);
    } else if (word?.kind === 'tool')
      paintName(pen, word, decided, line / 2, height - line * (1.5 + 1.2 * listed++), line);
  }
  pen.restore();
}
