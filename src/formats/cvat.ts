import type { XmlElement } from '@rgrove/parse-xml';
import { byPart, type FoundLabel, type FoundSpan, labelsNamedIn, type Reader, type Writer } from './model';
import { flatten, type Track, tracksOf } from './sheet';
import { element, select, textAt, wholeNumberIn, xmlDocument } from './xml';

function declaredLabels(root: XmlElement): FoundLabel[] {
  return select(root, 'meta', '*', 'labels', 'label').map((label) => {
    const marker = select(label, 'attributes', 'attribute').find((attribute) => textAt(attribute, 'name') === 'kind');
    const kind = marker && textAt(marker, 'default_value');
    return {
      name: textAt(label, 'name') ?? '',
      colour: textAt(label, 'color'),
      kind: kind === 'tool' || kind === 'phase' ? kind : undefined,
    };
  });
}

/** A shape lasts until the track's next one; an `outside` one ends it. */
function trackSpans(track: XmlElement, lastEnd: (frame: number) => number): FoundSpan[] {
  const shapes = select(track, '*')
    .filter(({ name }) => name !== 'attribute')
    .map((shape) => ({ frame: wholeNumberIn(shape, 'frame'), isOutside: shape.attributes.outside === '1' }))
    .sort((a, b) => a.frame - b.frame);
  return shapes.flatMap(({ frame, isOutside }, index) =>
    isOutside
      ? []
      : { name: track.attributes.label ?? '', start: frame, end: shapes[index + 1]?.frame ?? lastEnd(frame) },
  );
}

/** CVAT 1.1, for images or for video. Any tag or shape means that its label is in view. */
export const readCvat: Reader<XmlElement> = (root) => {
  if (root.name !== 'annotations') return undefined;
  const setting = (name: string): string =>
    textAt(root, 'meta', 'task', name) ?? textAt(root, 'meta', 'job', name) ?? '';
  const step = Number(/step=(\d+)/.exec(setting('frame_filter'))?.[1]) || 1;
  const [first, length] = [
    Number(setting('start_frame')) || 0,
    setting('stop_frame') ? Number(setting('stop_frame')) + 1 : undefined,
  ];
  const items = select(root, '*').filter(({ name }) => name === 'image' || name === 'track');

  return byPart(items, ({ attributes: { subset = '', task_id = '' } }) => `${subset} ${task_id}`.trim()).map(
    ([part, elements]) => {
      const spans = elements
        .flatMap((item) => {
          if (item.name === 'track') return trackSpans(item, (frame) => Math.max(length ?? 0, frame + 1));
          const start = wholeNumberIn(item, 'id');
          return select(item, '*').map(({ attributes }) => ({
            name: attributes.label ?? '',
            start,
            end: start + step,
          }));
        })
        .filter(({ name }) => name);
      const hasShapes = elements.some((item) => select(item, '*').some(({ name }) => name !== 'tag'));
      const remarks = hasShapes ? ['Its shapes were taken as presence; their positions were passed over.'] : [];
      const labels = [...declaredLabels(root), ...labelsNamedIn(spans)];
      return {
        part,
        unit: 'frames',
        labels,
        spans,
        covers: { start: first, end: length ?? Infinity },
        length,
        remarks,
      };
    },
  );
};

function labelElement({ name, colour, kind }: Track): string {
  const fields = { name: 'kind', mutable: 'False', input_type: 'select', default_value: kind, values: kind };
  const attribute = element(
    'attribute',
    {},
    Object.entries(fields).map(([field, value]) => element(field, {}, value)),
  );
  return element('label', {}, [
    element('name', {}, name),
    element('color', {}, colour),
    element('type', {}, 'tag'),
    element('attributes', {}, [attribute]),
  ]);
}

/** CVAT for images 1.1, the one form that has tags. */
export const writeCvat: Writer = (sheet) => {
  const { width, height, table } = sheet;
  const tracks = tracksOf(sheet);
  const tags = Array.from(table.times, (): string[] => []);
  for (const { name, start, end } of flatten(tracks)) {
    const tag = element('tag', { label: name, source: 'manual' });
    for (let frame = start; frame < end; frame++) tags[frame]?.push(tag);
  }
  const images = tags.flatMap((held, id) =>
    held.length > 0
      ? element('image', { id, name: `frame_${String(id).padStart(6, '0')}.png`, width, height }, held)
      : [],
  );
  const settings = { size: tags.length, mode: 'annotation', start_frame: 0, stop_frame: tags.length - 1 };
  const task = element('task', {}, [
    ...Object.entries(settings).map(([name, value]) => element(name, {}, value)),
    element('labels', {}, tracks.map(labelElement)),
  ]);
  return xmlDocument(
    element('annotations', {}, [element('version', {}, '1.1'), element('meta', {}, [task])].concat(images)),
  );
};
