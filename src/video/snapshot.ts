import { openRecording } from './open';
import { drawPicture } from './picture';
import type { Source } from './recording';

/** Hands over exactly these frames as images, as displayed. If one does not exist, it hands over none. */
export async function snapshot(
  source: Source,
  frames: number[],
  { type, width }: { type: 'image/png' | 'image/jpeg'; width?: number },
  take: (frame: number, image: Blob) => unknown,
): Promise<void> {
  const recording = await openRecording(source);
  const reader = recording.reader();
  try {
    const count = recording.table.times.length;
    const missing = frames.find((frame) => frame >= count);
    if (missing !== undefined)
      throw new Error(`There is no frame ${missing}: the recording has frames 0 to ${count - 1}.`);
    const canvas = new OffscreenCanvas(
      width ?? recording.width,
      Math.ceil(((width ?? recording.width) * recording.height) / recording.width),
    );
    const pen = canvas.getContext('2d', { alpha: false }) as OffscreenCanvasRenderingContext2D;
    for (const frame of [...new Set(frames)].sort((a, b) => a - b)) {
      const picture = await reader.read(frame);
      drawPicture(pen, picture);
      picture.pixels.close();
      await take(frame, await canvas.convertToBlob({ type, quality: 0.92 }));
    }
  } finally {
    reader.close();
    recording.close();
  }
}
