import type { XmlElement } from '@rgrove/parse-xml';
import { ofKind, type Term } from '../case/vocabulary';
import { imageName } from './image-folder';
import { byPart, type FoundLabel, type FoundSpan, labelsNamedIn, type Reader, type Writer } from './model';
import { flatten, pixelBoxes, type Track, tracksOf } from './sheet';
import { element, numberIn, select, textAt, wholeNumberIn, xmlDocument } from './xml';

/** Anatomy has boxes and no lane, so it is kept apart. */
function declaredLabels(root: XmlElement): { labels: FoundLabel[]; anatomy: Set<string> } {
  const declared = select(root, 'meta', '*', 'labels', 'label').map((label) => {
    const marker = select(label, 'attributes', 'attribute').find((attribute) => textAt(attribute, 'name') === 'kind');
    return {
      name: textAt(label, 'name') ?? '',
      colour: textAt(label, 'color'),
      kind: marker && textAt(marker, 'default_value'),
    };
  });
  return {
    labels: declared.flatMap(({ kind, ...label }) =>
      kind === 'anatomy' ? [] : { ...label, kind: kind === 'tool' || kind === 'phase' ? kind : undefined },
    ),
    anatomy: new Set(declared.filter(({ kind }) => kind === 'anatomy').map(({ name }) => name)),
  };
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
    setting('stop_frame') ? numberIn(setting('stop_frame'), 'stop_frame') + 1 : undefined,
  ];
  const declared = declaredLabels(root);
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
        .filter(({ name }) => name && !declared.anatomy.has(name));
      const hasShapes = elements.some((item) => select(item, '*').some(({ name }) => name !== 'tag'));
      const remarks = hasShapes ? ['Its shapes were taken as presence; their positions were passed over.'] : [];
      const labels = [...declared.labels, ...labelsNamedIn(spans)];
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

function labelElement({ name, colour, kind }: Track | Term): string {
  const fields = { name: 'kind', mutable: 'False', input_type: 'select', default_value: kind, values: kind };
  const attribute = element(
    'attribute',
    {},
    Object.entries(fields).map(([field, value]) => element(field, {}, value)),
  );
  return element('label', {}, [
    element('name', {}, name),
    element('color', {}, colour),
    element('type', {}, kind === 'tool' || kind === 'anatomy' ? 'any' : 'tag'),
    element('attributes', {}, [attribute]),
  ]);
}

/** CVAT for images 1.1, the one form that has tags. Boxes are written for every frame, interpolated. */
export const writeCvat: Writer = (sheet) => {
  const { width, height, table } = sheet;
  const tracks = tracksOf(sheet);
  const tags = Array.from(table.times, (): string[] => []);
  for (const { name, start, end } of flatten(tracks)) {
    const tag = element('tag', { label: name, source: 'manual' });
    for (let frame = start; frame < end; frame++) tags[frame]?.push(tag);
  }
  const boxes = sheet.graph.keyFrames.length > 0 ? pixelBoxes(sheet, [...tags.keys()]) : [];
  boxes.forEach((held, frame) => {
    for (const {
      word,
      box: [xtl, ytl, xbr, ybr],
    } of held)
      tags[frame]?.push(
        element('box', { label: word.name, source: 'manual', occluded: 0, xtl, ytl, xbr, ybr, z_order: 0 }),
      );
  });
  const anatomy = boxes.length > 0 ? ofKind(sheet.terms, 'anatomy') : [];
  const images = tags.flatMap((held, id) =>
    held.length > 0 ? element('image', { id, name: `frame_${imageName(id, 'png')}`, width, height }, held) : [],
  );
  const settings = { size: tags.length, mode: 'annotation', start_frame: 0, stop_frame: tags.length - 1 };
  const task = element('task', {}, [
    ...(sheet.title ? [element('name', {}, sheet.title)] : []),
    ...Object.entries(settings).map(([name, value]) => element(name, {}, value)),
    element('labels', {}, [...tracks, ...anatomy].map(labelElement)),
  ]);
  return xmlDocument(
    element('annotations', {}, [element('version', {}, '1.1'), element('meta', {}, [task])].concat(images)),
  );
};
