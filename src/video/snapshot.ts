import { openRecording } from './open';
import { drawPicture } from './picture';
import type { Source } from './recording';

/** Hands over exactly these frames as PNG, as displayed. If one does not exist, it hands over none. */
export async function snapshot(
  source: Source,
  frames: number[],
  take: (frame: number, png: Blob) => unknown,
): Promise<void> {
  const recording = await openRecording(source);
  const reader = recording.reader();
  try {
    const count = recording.table.times.length;
    const missing = frames.find((frame) => frame >= count);
    if (missing !== undefined)
      throw new Error(`There is no frame ${missing}: the recording has frames 0 to ${count - 1}.`);
    const canvas = new OffscreenCanvas(recording.width, recording.height);
    const pen = canvas.getContext('2d', { alpha: false }) as OffscreenCanvasRenderingContext2D;
    for (const frame of [...new Set(frames)].sort((a, b) => a - b)) {
      const picture = await reader.read(frame);
      drawPicture(pen, picture);
      picture.pixels.close();
      await take(frame, await canvas.convertToBlob());
    }
  } finally {
    reader.close();
    recording.close();
  }
}
