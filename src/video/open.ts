import '../platform/stand-ins';
import { steadyTable } from '../case/frame-table';
import type { Interval } from '../case/intervals';
import { sleep } from '../case/sleep';
import { createScene } from '../practice/scene';
import { PRACTICE } from '../practice/script';
import { openImages } from './images';
import { joinRecordings } from './join';
import type { PacketIndex } from './packet-index';
import { type Picture, stillPicture } from './picture';
import {
  type Expected,
  type FrameReader,
  independentReader,
  type Opening,
  type Recording,
  type Source,
} from './recording';
import type { SourceIndex } from './source-index';
import { openVideoFile, type VideoFile } from './video-file';

/** A recording whose frames are painted, and not decoded. */
function openPainted(
  facts: Pick<Recording, 'table' | 'width' | 'height'>,
  paint: (frame: number) => CanvasImageSource,
): Recording {
  const read = async (frame: number): Promise<Picture> => {
    // A decoder lets the thread hear of a newer seek between frames, and so must this.
    await sleep(0);
    return stillPicture(paint(frame));
  };
  return { ...facts, codec: 'drawn', reader: () => independentReader(read), close: () => {} };
}

function blank(): CanvasImageSource {
  const pen = new OffscreenCanvas(2, 2).getContext('2d') as OffscreenCanvasRenderingContext2D;
  pen.fillStyle = '#12161c';
  pen.fillRect(0, 0, 2, 2);
  return pen.canvas;
}

function lostIn(parts: readonly PacketIndex[]): Interval[] {
  let frames = 0;
  return parts.flatMap(({ lost, table }) => {
    const first = frames;
    frames += table.times.length;
    return lost.map(({ start, end }) => ({ start: first + start, end: first + end }));
  });
}

async function openVideos(files: File[], known: SourceIndex | undefined, opening: Opening): Promise<Recording> {
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  const parts: VideoFile[] = [];
  let done = 0;
  try {
    for (const [part, file] of files.entries()) {
      const progressed = (share: number): unknown => opening.progressed?.((done + share * file.size) / bytes);
      parts.push(await openVideoFile(file, known?.parts[part], { ...opening, progressed }));
      done += file.size;
    }
  } catch (error) {
    for (const part of parts) part.close();
    throw error;
  }
  const packets = parts.map((part) => part.packets);
  const index = known ?? { id: crypto.randomUUID(), parts: packets, damaged: lostIn(packets) };
  return { ...joinRecordings(parts), index };
}

async function openSource(source: Source, opening: Opening): Promise<Recording> {
  switch (source.kind) {
    case 'videos':
      return openVideos(source.files, source.index, opening);
    case 'images':
      return openImages(source.files, source.rate, source.table);
    case 'practice':
      return openPainted(
        { table: steadyTable(PRACTICE.frames, PRACTICE.rate), width: PRACTICE.width, height: PRACTICE.height },
        createScene(source.seed),
      );
    case 'none':
      return openPainted(source, blank);
  }
}

export async function openRecording(source: Source, opening: Opening = {}): Promise<Recording> {
  const recording = await openSource(source, opening);
  const reader = (expected?: Expected): FrameReader => {
    const inner = recording.reader(expected);
    return {
      async read(frame) {
        const picture = await inner.read(frame);
        if (picture.damage) await opening.damaged?.(picture.damage, recording.index?.id);
        return picture;
      },
      entryPoint: (frame) => inner.entryPoint(frame),
      close: () => inner.close(),
    };
  };
  return { ...recording, reader };
}
