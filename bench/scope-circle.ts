/** How well the scope's circle is found in real pictures with writing planted in their margins. It needs ffmpeg. */
import { at } from '../src/case/arrays';
import type { Pixels } from '../src/privacy/colours';
import { type Field, FieldFinder } from '../src/privacy/field';
import { clipsOf } from './real-data';
import { outOf, points, printTable } from './report';
import { frameRows, stillThumbnails, thumbnails } from './thumbnails';

const SIZE = { width: 192, height: 108 };
const PIXELS = Array.from({ length: SIZE.width * SIZE.height }, (_, pixel) => pixel);
const BLOCK = 50;
// Four lines in each corner, a sixth of the width long.
const WRITING = PIXELS.filter((pixel) => {
  const [x, y] = [pixel % SIZE.width, Math.floor(pixel / SIZE.width)];
  const [across, down] = [Math.min(x, SIZE.width - 1 - x), Math.min(y, SIZE.height - 1 - y)];
  return across >= 2 && across < 34 && down >= 2 && down < 22 && down % 5 >= 2;
});

const levelOf = ({ data }: Pixels, pixel: number): number => Math.max(...data.subarray(4 * pixel, 4 * pixel + 3));

function keeps({ area: [left, top, right, bottom], centre, radius }: Field, pixel: number): boolean {
  const [x, y] = [((pixel % SIZE.width) + 0.5) / SIZE.width, (Math.floor(pixel / SIZE.width) + 0.5) / SIZE.height];
  const isInArea = x > left && x < right && y > top && y < bottom;
  return isInArea && Math.hypot(x - centre[0], ((y - centre[1]) * SIZE.height) / SIZE.width) < radius;
}

/** The margin is what is black in every picture, and is joined by black to the side of the frame. */
function outcomeOf(pictures: readonly Pixels[]): { rim: boolean; kept: number; lost: number } {
  const brightest = PIXELS.map((pixel) => Math.max(...pictures.map((picture) => levelOf(picture, pixel))));
  const inMargin = WRITING.filter((pixel) => {
    const [x, row] = [pixel % SIZE.width, pixel - (pixel % SIZE.width)];
    const outwards =
      x < SIZE.width / 2 ? brightest.slice(row, pixel + 3) : brightest.slice(pixel - 2, row + SIZE.width);
    return Math.max(...outwards) < 8;
  });
  const finder = new FieldFinder(SIZE.width, SIZE.height);
  for (const picture of pictures) {
    const data = picture.data.slice();
    for (const pixel of inMargin) data.fill(255, 4 * pixel, 4 * pixel + 3);
    finder.add({ ...SIZE, data });
  }
  const field = finder.find();
  const lit = PIXELS.filter((pixel) => at(brightest, pixel) > 40);
  return {
    rim: field.from === 'rim',
    kept: inMargin.filter((pixel) => keeps(field, pixel)).length / Math.max(1, inMargin.length),
    lost: lit.filter((pixel) => !keeps(field, pixel)).length / Math.max(1, lit.length),
  };
}

function row(name: string, groups: readonly Pixels[][]): Record<string, string> {
  const outcomes = groups.map(outcomeOf);
  const mean = (of: 'kept' | 'lost'): string =>
    points(outcomes.reduce((sum, each) => sum + each[of], 0) / outcomes.length);
  return {
    Pictures: name,
    'Circle found': outOf(outcomes.map(({ rim }) => rim)),
    'All writing gone': outOf(outcomes.map(({ kept }) => kept === 0)),
    'Writing left, %': mean('kept'),
    'Image lost, %': mean('lost'),
    'Most lost, %': points(Math.max(...outcomes.map(({ lost }) => lost))),
  };
}

function blocksOf(clip: string): Pixels[][] {
  const pictures = thumbnails(['-i', clip, '-vf', "select='not(mod(n,5))'"], SIZE);
  return Array.from({ length: Math.floor(pictures.length / BLOCK) }, (_, block) =>
    pictures.slice(block * BLOCK, (block + 1) * BLOCK),
  );
}

const stillsOf = (wanted: string): Pixels[][] =>
  stillThumbnails(
    frameRows().filter(({ set, split }) => set === 'boxed' && split === wanted),
    SIZE,
  ).map((picture) => [picture]);

const isTest = process.argv.includes('--test');
printTable('The scope’s circle', [
  row('Ten-second blocks of the clips', clipsOf(isTest ? 'test' : 'train').flatMap(blocksOf)),
  row('Single `boxed` frames', stillsOf(isTest ? 'test' : 'val')),
]);
