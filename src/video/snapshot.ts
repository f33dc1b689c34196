import { openRecording } from './open';
import { type ImageType, imageOf } from './picture';
import type { RecordingEvents, Source } from './recording';

/**
 * Hands over exactly these frames as images, as displayed, and returns those that are damaged and so have none.
 * If one does not exist, it hands over none.
 */
export async function snapshot(
  source: Source,
  frames: number[],
  { type, width }: { type: ImageType; width?: number },
  take: (frame: number, image: Blob) => unknown,
  progressed?: RecordingEvents['progressed'],
): Promise<number[]> {
  const recording = await openRecording(source, { progressed });
  const reader = recording.reader();
  try {
    const count = recording.table.times.length;
    const missing = frames.find((frame) => frame >= count);
    if (missing !== undefined)
      throw new Error(`There is no frame ${missing}: the recording has frames 0 to ${count - 1}.`);
    const damaged: number[] = [];
    for (const frame of [...new Set(frames)].sort((a, b) => a - b)) {
      const picture = await reader.read(frame);
      if (picture.damage) {
        picture.pixels.close();
        damaged.push(frame);
      } else await take(frame, await imageOf(picture, recording, type, width));
    }
    return damaged;
  } finally {
    reader.close();
    recording.close();
  }
}
