import { steadyTable } from '../case/frame-table';
import { sleep } from '../case/sleep';
import { createScene } from '../practice/scene';
import { PRACTICE } from '../practice/script';
import { openImages } from './images';
import { joinRecordings } from './join';
import { type Picture, stillPicture } from './picture';
import { independentReader, type Recording, type Source } from './recording';
import { openVideoFile } from './video-file';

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

export async function openRecording(source: Source): Promise<Recording> {
  switch (source.kind) {
    case 'videos':
      return joinRecordings(
        await Promise.all(source.files.map((file, part) => openVideoFile(file, part === 0 ? source.index : undefined))),
      );
    case 'images':
      return openImages(source.files, source.rate);
    case 'practice':
      return openPainted(
        { table: steadyTable(PRACTICE.frames, PRACTICE.rate), width: PRACTICE.width, height: PRACTICE.height },
        createScene(source.seed),
      );
    case 'none':
      return openPainted(source, blank);
  }
}
