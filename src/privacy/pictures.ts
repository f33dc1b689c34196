/** Pictures as they leave. The strip that is checked and the file that is written both come from here. */
import { Grid } from '../case/grid';
import { itemAt } from '../case/intervals';
import type { FrameReading } from '../case/reading';
import type { Analyst } from '../player/readings';
import { drawPicture } from '../video/picture';
import type { Recording } from '../video/recording';
import { type Concealment, conceal } from './concealment';
import { type Overlays, paintHeat, paintNames } from './overlays';
import { type Pen, penFor } from './pen';

export interface Look {
  concealment: Concealment;
  overlays?: Overlays;
}

/** Paints each of `frames`, which rise, on `pen` in turn. `analyst` gives the heat maps. */
export async function* painted(
  pen: Pen,
  recording: Recording,
  frames: readonly number[],
  { concealment, overlays }: Look,
  analyst?: Analyst,
): AsyncGenerator<number> {
  const wanted = new Set(frames);
  const reader = recording.reader((frame) => wanted.has(frame));
  const grid = new Grid(recording.table);
  let reading: FrameReading | undefined;
  try {
    for (const frame of frames) {
      const picture = await reader.read(frame);
      const heated = analyst && overlays?.heat && !picture.damage && !itemAt(concealment.blurred, frame);
      drawPicture(pen, picture);
      // As in playback, a map serves for a fifth of a second.
      if (heated && (!reading || grid.slotOf(reading.frame) !== grid.slotOf(frame))) {
        reading?.maps?.close();
        reading = await analyst(frame, picture, false);
      } else picture.pixels.close();
      if (heated && reading) paintHeat(pen, frame, reading, overlays);
      conceal(pen, frame, concealment);
      if (overlays?.names) paintNames(pen, frame, overlays);
      yield frame;
    }
  } finally {
    reading?.maps?.close();
    reader.close();
  }
}

export interface ImageKind {
  type: 'image/png' | 'image/jpeg';
  /** At most. Without it, the recording's own. */
  width?: number;
}

/** Hands over `frames` as images, which a canvas writes with no metadata. */
export async function writeImages(
  recording: Recording,
  frames: readonly number[],
  look: Look,
  { type, width = Infinity }: ImageKind,
  take: (frame: number, image: Blob) => unknown,
  analyst?: Analyst,
): Promise<void> {
  const across = Math.min(width, recording.width);
  const pen = penFor(across, Math.ceil((across * recording.height) / recording.width));
  for await (const frame of painted(pen, recording, frames, look, analyst))
    await take(frame, await pen.canvas.convertToBlob({ type, quality: 0.92 }));
}
