import {
  CanvasSource,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  Quality,
  type QualityLevel,
  StreamTarget,
  type Target,
} from 'mediabunny';
import { timeOf } from '../case/frame-table';
import { framesIn, type Interval } from '../case/intervals';
import type { Span } from '../case/span';
import type { Analyst } from '../player/readings';
import type { Recording } from '../video/recording';
import { type Pen, penFor } from './pen';
import { type Look, painted } from './pictures';
import { addSound, type SoundCopy } from './sound';

export interface Clip {
  span: Interval;
  look: Look;
  /** The recording's files, if their sound goes with it. */
  sound?: File[];
}

const FRAMES_A_REPORT = 10;

/** Encodes what is on `pen` at each of `shots` as MP4, with no tags and no dates. */
export async function writeVideo(
  pen: Pen,
  shots: AsyncIterable<Span>,
  target: Target,
  quality: QualityLevel,
  withSound?: (output: Output) => Promise<SoundCopy>,
): Promise<void> {
  const { width, height } = pen.canvas;
  // With its index last, none of the file has to wait in memory.
  const output = new Output({ format: new Mp4OutputFormat({ fastStart: false }), target });
  output.setMetadataTags({ creationTime: null });
  let copy: SoundCopy | undefined;
  try {
    const codec = await getFirstEncodableVideoCodec(['avc', 'vp9', 'av1'], { width, height });
    if (!codec)
      throw new Error(`This browser cannot encode video of ${width}×${height}. Use a current Chrome or Edge.`);
    const pictures = new CanvasSource(pen.canvas, { codec, quality: new Quality(quality) });
    output.addVideoTrack(pictures);
    copy = await withSound?.(output);
    await output.start();
    for await (const { from, to } of shots) {
      await pictures.add(from, to - from);
      await copy?.copyUntil(to);
    }
    await output.finalize();
  } catch (error) {
    await output.cancel().catch(() => {});
    throw error;
  } finally {
    copy?.close();
  }
}

/** Paints a span frame for frame, and gives each frame's time in the clip. If `progressed` throws, that ends it. */
export async function* shotsOf(
  pen: Pen,
  recording: Recording,
  span: Interval,
  look: Look,
  progressed: (share: number) => unknown,
  analyst?: Analyst,
): AsyncGenerator<Span> {
  const since = (frame: number): number => timeOf(recording.table, frame) - timeOf(recording.table, span.start);
  for await (const frame of painted(pen, recording, framesIn(span), look, analyst)) {
    yield { from: since(frame), to: since(frame + 1) };
    if ((frame - span.start) % FRAMES_A_REPORT === 0)
      await progressed((frame + 1 - span.start) / (span.end - span.start));
  }
}

/** Encodes a span straight to disk. */
export async function writeClip(
  recording: Recording,
  { span, look, sound }: Clip,
  target: FileSystemFileHandle,
  progressed: (share: number) => unknown,
  analyst?: Analyst,
): Promise<void> {
  // Encoders take even sizes only.
  const pen = penFor(recording.width & ~1, recording.height & ~1);
  await writeVideo(
    pen,
    shotsOf(pen, recording, span, look, progressed, analyst),
    new StreamTarget(await target.createWritable(), { chunked: true }),
    'very-high',
    sound && ((output) => addSound(output, span, sound, recording)),
  );
}
