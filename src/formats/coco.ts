import { z } from 'zod';
import { at } from '../case/arrays';
import { chooseFrames } from '../case/frame-table';
import { ofKind, wordsOf } from '../case/vocabulary';
import { imageName } from './image-folder';
import type { Reader, Writer } from './model';
import { rounded } from './moments';
import { pixelBoxes } from './sheet';

const schema = z.object({
  images: z.array(z.object({ id: z.number(), file_name: z.string() })),
  categories: z.array(z.object({ id: z.number(), name: z.string(), supercategory: z.unknown().optional() })),
  annotations: z.array(z.object({ image_id: z.number(), category_id: z.number() })),
});

/** Each image is one frame, numbered by the digits that end its name, in which each category is present or absent. */
export const readCoco: Reader<object> = (json) => {
  if (!('images' in json && 'categories' in json)) return undefined;
  const { images, categories: listed, annotations } = schema.parse(json);
  const categories = listed.filter(({ supercategory }) => supercategory !== 'anatomy');
  const numbers = images.map(({ file_name }) => Number(/(\d+)\.\w+$/.exec(file_name)?.[1]));
  const numbered = !numbers.some(Number.isNaN) && new Set(numbers).size === images.length;
  const seen = new Set(annotations.map(({ image_id, category_id }) => `${image_id} ${category_id}`));
  const spans = images.flatMap((image, index) => {
    const start = (numbered ? numbers[index] : undefined) ?? index;
    return categories.map(({ id, name }) => ({ name, start, end: start + 1, absent: !seen.has(`${image.id} ${id}`) }));
  });
  const remarks = ['Its boxes were taken as presence; their positions were passed over.'];
  if (!numbered) remarks.push('Its images are not named by frame, so they were counted from 0.');
  return [
    { unit: 'frames', labels: categories.map(({ name }) => ({ name, kind: 'tool' })), spans, explicit: true, remarks },
  ];
};

/** The boxes at each key frame and each whole second. A frame with none is left out, since it may hold unboxed tools. */
export const writeCoco: Writer = (sheet) => {
  const { width, height, table, graph } = sheet;
  const things = ofKind(wordsOf(sheet), 'tool', 'anatomy');
  const frames = [...new Set([...chooseFrames(table), ...graph.keyFrames.map(({ frame }) => frame)])].sort(
    (a, b) => a - b,
  );
  const boxed = pixelBoxes(sheet, frames)
    .map((boxes, index) => ({ boxes, frame: at(frames, index) }))
    .filter(({ boxes }) => boxes.length > 0);
  const annotations = boxed.flatMap(({ boxes }, image) =>
    boxes.map(({ word, box: [left, top, right, bottom] }) => ({
      image_id: image + 1,
      category_id: things.indexOf(word) + 1,
      bbox: [left, top, rounded(right - left, 2), rounded(bottom - top, 2)],
      area: rounded((right - left) * (bottom - top), 2),
      segmentation: [],
      iscrowd: 0,
    })),
  );
  return `${JSON.stringify({
    info: { description: sheet.title },
    licenses: [],
    images: boxed.map(({ frame }, image) => ({ id: image + 1, file_name: imageName(frame), width, height })),
    categories: things.map(({ name, kind }, index) => ({ id: index + 1, name, supercategory: kind })),
    annotations: annotations.map((annotation, index) => ({ id: index + 1, ...annotation })),
  })}\n`;
};
