import { BufferTarget, CanvasSource, Mp4OutputFormat, Output } from 'mediabunny';
import { type Interval, itemAt } from '../../src/case/intervals';
import { createScene } from '../../src/practice/scene';
import { PRACTICE } from '../../src/practice/script';

/** `paint` draws each frame on one canvas. */
async function encode(frames: number, paint: (frame: number) => OffscreenCanvas): Promise<Uint8Array> {
  const target = new BufferTarget();
  const output = new Output({ format: new Mp4OutputFormat(), target });
  const source = new CanvasSource(paint(0), { codec: 'avc', bitrate: 1_000_000 });
  output.addVideoTrack(source);
  await output.start();
  for (let frame = 0; frame < frames; frame++) {
    paint(frame);
    await source.add(frame / PRACTICE.rate, 1 / PRACTICE.rate);
  }
  await output.finalize();
  return new Uint8Array(target.buffer as ArrayBuffer);
}

/** Frames `[from, to)` of a drawn operation as H.264, black from frame `blackFrom` on. */
export function practiceVideo(seed: number, from: number, to: number, blackFrom = to): Promise<Uint8Array> {
  const paint = createScene(seed);
  return encode(to - from, (frame) => {
    const canvas = paint(from + frame);
    if (from + frame >= blackFrom) canvas.getContext('2d')?.reset();
    return canvas;
  });
}

/** A drawn operation with, during `spans`, a tool that no shipped model has seen: a green, toothed stapler. */
export function staplerVideo(seed: number, frames: number, spans: Interval[]): Promise<Uint8Array> {
  const paint = createScene(seed);
  // From 640 pixels wide Chromium encodes on several threads, and the pictures then differ from run to run.
  const small = new OffscreenCanvas(512, 288).getContext('2d') as OffscreenCanvasRenderingContext2D;
  const withStapler = (frame: number): OffscreenCanvas => {
    const canvas = paint(frame);
    if (!itemAt(spans, frame)) return canvas;
    const pen = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
    pen.translate(400 + 70 * Math.sin(frame / 40), 290 + 30 * Math.sin(frame / 23));
    pen.rotate(1.9 + 0.4 * Math.sin(frame / 55));
    pen.fillStyle = '#1f8f4e';
    pen.fillRect(0, -45, 400, 90);
    pen.fillStyle = '#d9dee3';
    for (let tooth = 0; tooth < 12; tooth++) pen.fillRect(8 + 22 * (tooth >> 1), tooth % 2 ? 8 : -36, 11, 28);
    pen.resetTransform();
    return canvas;
  };
  return encode(frames, (frame) => {
    small.drawImage(withStapler(frame), 0, 0, small.canvas.width, small.canvas.height);
    return small.canvas;
  });
}
