import { steadyTable } from '../case/frame-table';
import { createScene } from '../practice/scene';
import { PRACTICE } from '../practice/script';
import { openImages } from './images';
import { joinRecordings } from './join';
import { type Picture, stillPicture } from './picture';
import { independentReader, type Recording, type Source } from './recording';
import { openVideoFile } from './video-file';

function openPractice(seed: number): Recording {
  const paint = createScene(seed);
  const read = async (frame: number): Promise<Picture> => {
    // A decoder lets the thread hear of a newer seek between frames, and so must this.
    await new Promise((resolve) => setTimeout(resolve));
    return stillPicture(paint(frame));
  };
  return {
    table: steadyTable(PRACTICE.frames, PRACTICE.rate),
    width: PRACTICE.width,
    height: PRACTICE.height,
    codec: 'drawn',
    reader: () => independentReader(read),
    close: () => {},
  };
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
      return openPractice(source.seed);
  }
}
