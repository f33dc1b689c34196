/** Data sets label the video that their images were taken from, and count in its frames or seconds. */
import { at, countWhile } from '../case/arrays';
import type { FrameTable } from '../case/frame-table';
import type { Interval } from '../case/intervals';
import type { Found } from '../formats/model';
import type { LabelFile } from '../formats/read';
import { type Numbering, timingOf } from './image-series';

const VIDEO_RATE = 25;

/** Where each image lies in the file's unit, if the file plainly does not count from the first image. */
function placesOf(format: string, found: Found, { numbers, step }: Numbering, table: FrameTable): number[] | undefined {
  const end = found.spans.reduce((latest, span) => Math.max(latest, span.end), 0);
  const { rate } = timingOf(table);
  if (format === 'CholecT50' || format === 'Triplet table') {
    if (step > 1 && end > table.duration + 1) return numbers.map((frame) => frame / VIDEO_RATE);
    return step === 1 && rate === 1 && end > table.duration ? numbers : undefined;
  }
  if (format !== 'Cholec80 table' || end - VIDEO_RATE < numbers.length) return undefined;
  // ffmpeg numbers its images from 1.
  const first = Math.min(1, at(numbers, 0));
  return step === 1 ? numbers.map((number) => ((number - first) * VIDEO_RATE) / rate) : numbers;
}

/** The file with each label on the images that it is about. Any other file is given back as it is. */
export function onImages(file: LabelFile, numbering: Numbering, table: FrameTable): LabelFile {
  const parts = file.parts.map((found): Found => {
    const places = placesOf(file.format, found, numbering, table);
    if (!places) return found;
    const edge = (place: number): number => countWhile(places, (image) => image < place);
    const moved = <Item extends Interval>(items: readonly Item[]): Item[] =>
      items
        .map((item) => ({ ...item, start: edge(item.start), end: edge(item.end) }))
        .filter(({ start, end }) => start < end);
    const place = Number(at(places, places.length - 1).toFixed(2));
    const remark = `It counts the ${found.unit} of the whole video. By their numbers, the images are ${found.unit} ${at(places, 0)} to ${place}.`;
    return {
      ...found,
      unit: 'frames',
      spans: moved(found.spans),
      moments: found.moments && moved(found.moments),
      remarks: [...(found.remarks ?? []), remark],
    };
  });
  return { ...file, parts };
}
