import { steadyTable } from '../case/frame-table';
import { createScene } from '../practice/scene';
import { PRACTICE } from '../practice/script';
import { openImages } from './images';
import { joinRecordings } from './join';
import { stillPicture } from './picture';
import { independentReader, type Recording, type Source } from './recording';
import { openVideoFile } from './video-file';

function openPractice(seed: number): Recording {
  const paint = createScene(seed);
  return {
    table: steadyTable(PRACTICE.frames, PRACTICE.rate),
    width: PRACTICE.width,
    height: PRACTICE.height,
    codec: 'drawn',
    reader: () => independentReader(async (frame) => stillPicture(paint(frame))),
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
