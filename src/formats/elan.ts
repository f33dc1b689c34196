import type { XmlElement } from '@rgrove/parse-xml';
import { timeOf } from '../case/frame-table';
import type { Interval } from '../case/intervals';
import { CHOLECYSTECTOMY } from '../case/presets';
import { findLabel } from '../case/vocabulary';
import type { Found, Reader, Writer } from './model';
import { flatten, tracksOf } from './sheet';
import { element, numberIn, select, textAt, xmlDocument } from './xml';

/** Seconds into the media for each slot. One with no time lies evenly between its neighbours, as ELAN shows it. */
function slotTimes(root: XmlElement): Map<string, number> {
  const origin = numberIn(select(root, 'HEADER', 'MEDIA_DESCRIPTOR')[0]?.attributes.TIME_ORIGIN ?? '0', 'TIME_ORIGIN');
  const slots = select(root, 'TIME_ORDER', 'TIME_SLOT').map(({ attributes }) => attributes);
  const times = slots.map(({ TIME_VALUE }) =>
    TIME_VALUE === undefined ? undefined : numberIn(TIME_VALUE, 'TIME_VALUE'),
  );
  for (let index = 0, next = 0; index < times.length; index++) {
    while (next < index || (next < times.length && times[next] === undefined)) next++;
    const before = times[index - 1] ?? 0;
    times[index] ??= before + ((times[next] ?? before) - before) / (next - index + 1);
  }
  return new Map(slots.map(({ TIME_SLOT_ID = '' }, index) => [TIME_SLOT_ID, ((times[index] ?? 0) + origin) / 1000]));
}

/** A tier is a label if it is named after a tool or its annotations are blank. Otherwise each annotation names its own. */
export const readElan: Reader<XmlElement> = (root) => {
  if (root.name !== 'ANNOTATION_DOCUMENT') return undefined;
  const times = slotTimes(root);
  const found: Found & Required<Pick<Found, 'notes' | 'remarks'>> = {
    unit: 'seconds',
    labels: [],
    spans: [],
    notes: [],
    remarks: [],
  };
  for (const tier of select(root, 'TIER')) {
    const { TIER_ID: title = '', LINGUISTIC_TYPE_REF: type } = tier.attributes;
    const kind = type === 'tool' || type === 'phase' ? type : /^phases?$/i.test(title) ? 'phase' : undefined;
    const isTool = findLabel(CHOLECYSTECTOMY, title)?.kind === 'tool' && kind !== 'phase';
    if (kind === 'tool') found.labels.push({ name: title, kind });
    if (select(tier, 'ANNOTATION', 'REF_ANNOTATION').length > 0)
      found.remarks.push(`The tier "${title}" has no times of its own, and was passed over.`);
    for (const annotation of select(tier, 'ANNOTATION', 'ALIGNABLE_ANNOTATION')) {
      const { TIME_SLOT_REF1 = '', TIME_SLOT_REF2 = '', ANNOTATION_ID } = annotation.attributes;
      const [start, end] = [times.get(TIME_SLOT_REF1), times.get(TIME_SLOT_REF2)];
      if (start === undefined || end === undefined)
        throw new Error(
          `An annotation ${ANNOTATION_ID ? `(${ANNOTATION_ID}) ` : ''}on the tier "${title}" refers to a time slot that is not there.`,
        );
      const text = textAt(annotation, 'ANNOTATION_VALUE') ?? '';
      const name = isTool || kind === 'tool' ? title : text || title;
      if (type === 'note') found.notes.push({ start, end, text });
      else {
        found.spans.push({ start, end, name });
        found.labels.push({ name, kind });
      }
    }
  }
  return [found];
};

type Tier = { title: string; type: string; items: (Interval & { name: string })[] };

/** No media is named, since its path would give away folders and the file's name. */
export const writeElan: Writer = (sheet) => {
  const tracks = tracksOf(sheet);
  const tiers: Tier[] = tracks
    .filter(({ kind }) => kind !== 'phase')
    .map((track) => ({ title: track.name, type: track.kind, items: flatten([track]) }));
  const freeTitle = (wanted: string): string =>
    tiers.some(({ title }) => title === wanted) ? freeTitle(`${wanted}+`) : wanted;
  tiers.push({
    title: freeTitle('Phase'),
    type: 'phase',
    items: flatten(tracks.filter(({ kind }) => kind === 'phase')),
  });
  // Annotations on one tier may not overlap.
  for (const { start, end, text } of sheet.notes) {
    const tier = tiers.find(({ type, items }) => type === 'note' && (items.at(-1)?.end ?? 0) <= start);
    if (tier) tier.items.push({ start, end, name: text });
    else tiers.push({ title: freeTitle('Notes'), type: 'note', items: [{ start, end, name: text }] });
  }

  const edges = tiers.flatMap(({ items }) => items.flatMap(({ start, end }) => [start, end]));
  const slots = [...edges.entries()]
    .sort(([, a], [, b]) => a - b)
    .map(([index, frame]) =>
      element('TIME_SLOT', {
        TIME_SLOT_ID: `ts${index + 1}`,
        TIME_VALUE: Math.round(1000 * timeOf(sheet.table, frame)),
      }),
    );
  let count = 0;
  const annotation = ({ name }: Tier['items'][number]): string => {
    count++;
    const attributes = {
      ANNOTATION_ID: `a${count}`,
      TIME_SLOT_REF1: `ts${2 * count - 1}`,
      TIME_SLOT_REF2: `ts${2 * count}`,
    };
    return element('ANNOTATION', {}, [
      element('ALIGNABLE_ANNOTATION', attributes, [element('ANNOTATION_VALUE', {}, name)]),
    ]);
  };
  const attributes = {
    AUTHOR: '',
    DATE: new Date().toISOString(),
    FORMAT: '3.0',
    VERSION: '3.0',
    'xmlns:xsi': 'http://www.w3.org/2001/XMLSchema-instance',
    'xsi:noNamespaceSchemaLocation': 'http://www.mpi.nl/tools/elan/EAFv3.0.xsd',
  };
  return xmlDocument(
    element('ANNOTATION_DOCUMENT', attributes, [
      element(
        'HEADER',
        { MEDIA_FILE: '', TIME_UNITS: 'milliseconds' },
        sheet.title ? [element('PROPERTY', { NAME: 'title' }, sheet.title)] : [],
      ),
      element('TIME_ORDER', {}, slots),
      ...tiers.map(({ title, type, items }) =>
        element('TIER', { LINGUISTIC_TYPE_REF: type, TIER_ID: title }, items.map(annotation)),
      ),
      ...[...new Set(tiers.map(({ type }) => type))].map((type) =>
        element('LINGUISTIC_TYPE', { LINGUISTIC_TYPE_ID: type, TIME_ALIGNABLE: 'true', GRAPHIC_REFERENCES: 'false' }),
      ),
    ]),
  );
};
