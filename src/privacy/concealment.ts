/** De-identifying a picture. Whatever shows or writes one for other eyes goes through `conceal`. */
import type { Mask } from '../case/document';
import { gaps, type Interval, itemAt, over, union } from '../case/intervals';
import { ABSENT, type Run } from '../case/lanes';
import type { Area } from '../case/reading';
import type { Field } from './field';
import { type Pen, penFor } from './pen';
import { fieldOfBlock, proposedOutside, type Screening, spanOfBlock } from './screening';

/** What someone may turn off. Masks always apply. */
export interface Safeguards {
  blur: boolean;
  margins: boolean;
}

export const ALL_SAFEGUARDS: Safeguards = { blur: true, margins: true };

export const areaOfMask = ({ left, top, right, bottom }: Mask): Area => [left, top, right, bottom];

/** What to hide in each frame of a case, as plain data that can go to a worker. */
export interface Concealment {
  blurred: readonly Interval[];
  /** Outside its field a frame is black. */
  fields: readonly (Interval & Field)[];
  masks: readonly Mask[];
}

/** `decided` is the case's out-of-body lane. A frame is sharp only if a person or the screening says that it is inside. */
export function concealmentOf(
  screening: Screening,
  decided: readonly Run[],
  masks: readonly Mask[],
  { blur, margins }: Safeguards = ALL_SAFEGUARDS,
): Concealment {
  const frames = screening.table.times.length;
  const inside = over(proposedOutside(screening), decided).filter(({ value }) => value === ABSENT);
  const fields = screening.blocks.flatMap((_, index) => {
    const field = margins && fieldOfBlock(screening, index);
    return field ? { ...spanOfBlock(screening, index), ...field } : [];
  });
  // Where the margins are not known yet, only a blur can hide what is written in them.
  const blurred = union([...(blur ? gaps(inside, frames) : []), ...(margins ? gaps(fields, frames) : [])]);
  return { blurred, fields, masks };
}

// So little is left of a picture that nothing can sharpen it again.
const BLUR_CELLS = 10;

function blur(pen: Pen): void {
  const { width, height } = pen.canvas;
  const cell = Math.max(width, height) / BLUR_CELLS;
  const coarse = penFor(Math.ceil(width / cell), Math.ceil(height / cell));
  coarse.imageSmoothingQuality = pen.imageSmoothingQuality = 'high';
  coarse.drawImage(pen.canvas, 0, 0, coarse.canvas.width, coarse.canvas.height);
  pen.drawImage(coarse.canvas, 0, 0, width, height);
}

function blackOutAround(pen: Pen, { area: [left, top, right, bottom], centre: [x, y], radius }: Field): void {
  const { width, height } = pen.canvas;
  const [circle, area] = [new Path2D(), new Path2D()];
  circle.arc(x * width, y * height, radius * width, 0, 2 * Math.PI);
  area.rect(left * width, top * height, (right - left) * width, (bottom - top) * height);
  for (const kept of [circle, area]) {
    kept.rect(0, 0, width, height);
    pen.fill(kept, 'evenodd');
  }
}

/** Hides what must be hidden of `frame`, whose picture fills the canvas. */
export function conceal(pen: Pen, frame: number, { blurred, fields, masks }: Concealment): void {
  const { width, height } = pen.canvas;
  const field = itemAt(fields, frame);
  pen.save();
  if (itemAt(blurred, frame)) blur(pen);
  pen.fillStyle = '#000';
  if (field) blackOutAround(pen, field);
  for (const { left, top, right, bottom } of masks) {
    const [x, y] = [Math.floor(left * width), Math.floor(top * height)];
    pen.fillRect(x, y, Math.ceil(right * width) - x, Math.ceil(bottom * height) - y);
  }
  pen.restore();
}
