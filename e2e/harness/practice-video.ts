import { BufferTarget, CanvasSource, Mp4OutputFormat, Output } from 'mediabunny';
import { createScene } from '../../src/practice/scene';
import { PRACTICE } from '../../src/practice/script';

/** Frames `[from, to)` of a drawn operation as H.264, black from frame `blackFrom` on. */
export async function practiceVideo(seed: number, from: number, to: number, blackFrom = to): Promise<Uint8Array> {
  const paint = createScene(seed);
  const canvas = paint(from);
  const target = new BufferTarget();
  const output = new Output({ format: new Mp4OutputFormat(), target });
  const source = new CanvasSource(canvas, { codec: 'avc', bitrate: 1_000_000 });
  output.addVideoTrack(source);
  await output.start();
  for (let frame = from; frame < to; frame++) {
    if (frame < blackFrom) paint(frame);
    else canvas.getContext('2d')?.reset();
    await source.add((frame - from) / PRACTICE.rate, 1 / PRACTICE.rate);
  }
  await output.finalize();
  return new Uint8Array(target.buffer as ArrayBuffer);
}
