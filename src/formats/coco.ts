import { z } from 'zod';
import type { Reader } from './model';

const schema = z.object({
  images: z.array(z.object({ id: z.number(), file_name: z.string() })),
  categories: z.array(z.object({ id: z.number(), name: z.string() })),
  annotations: z.array(z.object({ image_id: z.number(), category_id: z.number() })),
});

/** Each image is one frame, numbered by the digits that end its name, in which each category is present or absent. */
export const readCoco: Reader<object> = (json) => {
  if (!('images' in json && 'categories' in json)) return undefined;
  const { images, categories, annotations } = schema.parse(json);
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
