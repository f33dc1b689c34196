import { CanvasSource, getFirstEncodableVideoCodec, Mp4OutputFormat, Output, Quality, StreamTarget } from 'mediabunny';
import { timeOf } from '../case/frame-table';
import { framesIn, type Interval } from '../case/intervals';
import type { Analyst } from '../player/readings';
import type { Recording } from '../video/recording';
import { penFor } from './pen';
import { type Look, painted } from './pictures';
import { addSound, type SoundCopy } from './sound';

export interface Clip {
  span: Interval;
  look: Look;
  /** The recording's files, if their sound goes with it. */
  sound?: File[];
}

const FRAMES_A_REPORT = 10;

/** Encodes a span as MP4, frame for frame, straight to disk. If `progressed` throws, that ends it. */
export async function writeClip(
  recording: Recording,
  { span, look, sound }: Clip,
  target: FileSystemFileHandle,
  progressed: (share: number) => unknown,
  analyst?: Analyst,
): Promise<void> {
  const { table } = recording;
  // Encoders take even sizes only.
  const size = { width: recording.width & ~1, height: recording.height & ~1 };
  const codec = await getFirstEncodableVideoCodec(['avc', 'vp9', 'av1'], size);
  if (!codec)
    throw new Error(`This browser cannot encode video of ${size.width}×${size.height}. Export stills instead.`);
  const pen = penFor(size.width, size.height);
  const pictures = new CanvasSource(pen.canvas, { codec, quality: new Quality('very-high') });
  const output = new Output({
    // With its index last, none of the file has to wait in memory.
    format: new Mp4OutputFormat({ fastStart: false }),
    target: new StreamTarget(await target.createWritable(), { chunked: true }),
  });
  output.setMetadataTags({ creationTime: null });
  output.addVideoTrack(pictures);
  const from = timeOf(table, span.start);
  let copy: SoundCopy | undefined;
  try {
    copy = sound && (await addSound(output, span, sound, recording));
    await output.start();
    for await (const frame of painted(pen, recording, framesIn(span), look, analyst)) {
      const [start, end] = [timeOf(table, frame) - from, timeOf(table, frame + 1) - from];
      await pictures.add(start, end - start);
      await copy?.copyUntil(end);
      if ((frame - span.start) % FRAMES_A_REPORT === 0)
        await progressed((frame + 1 - span.start) / (span.end - span.start));
    }
    await output.finalize();
  } catch (error) {
    await output.cancel().catch(() => {});
    throw error;
  } finally {
    copy?.close();
  }
}
