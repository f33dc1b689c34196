/** CAT-SG's JSON, as its makers' loader reads it. No real file was seen, so the units of its boxes are worked out from each file. */

import { z } from 'zod';
import { at } from '../case/arrays';
import { leastGap } from '../case/numbers';
import { PRESETS } from '../case/presets';
import type { Area } from '../case/reading';
import { CLOSE, CLOSE_NAME } from '../case/scene-graph';
import { findLabel, nameKey, ofKind, presetWords, wordsOf } from '../case/vocabulary';
import type { Moment, Reader, Writer } from './model';
import { boxWithin, checkCounts, rounded, spanJoiner } from './moments';
import { decidedScenes, phaseAt, sampledFrames } from './sheet';

const RATE = 30;
const STEP = 6;

const numbers = z.array(z.array(z.number()).nullable()).default([]);
const frameSchema = z.object({
  entities: z.array(z.string().min(1)),
  pos: numbers,
  size: z.array(z.number().nullable()).default([]),
  bounding_box: numbers.catch([]),
  geometric_relations: z.array(z.tuple([z.string(), z.string()], z.unknown())).default([]),
  semantic_relations: z.array(z.tuple([z.string(), z.string().min(1), z.string()])).default([]),
  step: z.string().nullish(),
});
type Frame = z.infer<typeof frameSchema>;

/** Boxes may be in 0..1 or in pixels, and corners or left, top, width and height: whichever puts `pos` nearer their middle. */
function boxReader(frames: Frame[]): (frame: Frame, entity: number) => Area | undefined {
  const scaleOf = (lists: (number[] | null)[]): ((value: number, index: number) => number) => {
    const most = (axis: number): number =>
      lists.reduce((top, list) => Math.max(top, list?.[axis] ?? 0, list?.[axis + 2] ?? 0), 0);
    // CATARACTS was filmed at 1920×1080, and segmented at half of that.
    const size =
      Math.max(most(0), most(1)) <= 1.5 ? [1, 1] : most(0) <= 960 && most(1) <= 540 ? [960, 540] : [1920, 1080];
    return (value, index) => value / at(size, index % 2);
  };
  const [scalePlace, scaleBox] = [
    scaleOf(frames.flatMap(({ pos }) => pos)),
    scaleOf(frames.flatMap((frame) => frame.bounding_box)),
  ];
  let cornersFit = 0;
  for (const { pos, bounding_box } of frames)
    bounding_box.forEach((box, entity) => {
      const [[left = 0, top = 0, third = 0, fourth = 0], [x, y]] = [
        box?.map(scaleBox) ?? [],
        pos[entity]?.map(scalePlace) ?? [],
      ];
      if (x !== undefined && y !== undefined)
        cornersFit +=
          Math.hypot(left + third / 2 - x, top + fourth / 2 - y) -
          Math.hypot((left + third) / 2 - x, (top + fourth) / 2 - y);
    });
  return ({ pos, size, bounding_box }, entity) => {
    const box = bounding_box[entity]?.map(scaleBox) ?? [];
    const [left = 0, top = 0, third = 0, fourth = 0] = box;
    if (box.length === 4) return boxWithin(cornersFit >= 0 ? box : [left, top, left + third, top + fourth]);
    const [x, y] = pos[entity]?.map(scalePlace) ?? [];
    const area = size[entity] || 0.01;
    const half = Math.sqrt(area > 1 ? scalePlace(scalePlace(area, 0), 1) : area) / 2;
    return x === undefined || y === undefined ? undefined : boxWithin([x - half, y - half, x + half, y + half]);
  };
}

export const readCatSg: Reader<object> = (json) => {
  const [first]: unknown[] = Array.isArray(json) ? [] : Object.values(json);
  if (typeof first !== 'object' || first === null || !('entities' in first)) return undefined;
  const frames = Object.entries(z.record(z.string().regex(/^\d+$/), frameSchema).parse(json))
    .map(([number, frame]) => ({ ...frame, start: Number(number) }))
    .sort((a, b) => a.start - b.start);
  const gap = leastGap(frames.map(({ start }) => start));
  const boxOf = boxReader(frames);
  const anatomy = ofKind(presetWords(), 'anatomy');
  const named = [...new Set(frames.flatMap(({ entities }) => entities))];
  const isCataract = named.some((name) => findLabel(wordsOf(PRESETS.Cataract), name));
  const preset = (kind: 'tool' | 'phase'): string[] =>
    isCataract ? ofKind(PRESETS.Cataract.labels, kind).map(({ name }) => name) : [];
  const distinct = (names: string[]): Map<string, string> => new Map(names.map((name) => [nameKey(name), name]));
  const tools = distinct([...preset('tool'), ...named.filter((name) => !findLabel(anatomy, name))]);
  const { spans, add } = spanJoiner();

  const moments = frames.map((frame): Moment => {
    const { start, entities, step } = frame;
    const keys = entities.map(nameKey);
    const placeOf = (name: string): number => {
      if (!keys.includes(nameKey(name)))
        throw new Error(`Frame ${start} has a relation with ${name}, which is not among its entities.`);
      return keys.indexOf(nameKey(name));
    };
    const moment = {
      start,
      end: start + (gap < Infinity ? gap : STEP),
      stated: true,
      nodes: entities.map((name, entity) => ({
        name,
        kind: tools.has(at(keys, entity)) ? ('tool' as const) : ('anatomy' as const),
        box: boxOf(frame, entity),
      })),
      edges: [
        ...frame.geometric_relations.map(([from, to]) => ({ from: placeOf(from), verb: CLOSE_NAME, to: placeOf(to) })),
        ...frame.semantic_relations.map(([from, verb, to]) => ({ from: placeOf(from), verb, to: placeOf(to) })),
      ],
    };
    checkCounts(moment.nodes.length, moment.edges.length, `Frame ${start}`);
    for (const [key, name] of tools) add(moment, name, !keys.includes(key));
    if (step) add(moment, step, false);
    return moment;
  });
  const phases = distinct([...preset('phase'), ...frames.flatMap(({ step }) => step || [])]);
  const labels = [
    ...[...tools.values()].map((name) => ({ name, kind: 'tool' as const })),
    ...[...phases.values()].map((name) => ({ name, kind: 'phase' as const })),
  ];
  const remarks = ['Its technique was passed over. Places and sizes are kept as boxes.'];
  return [{ unit: 'frames', rate: RATE, labels, spans, moments, explicit: true, remarks }];
};

export const writeCatSg: Writer = (sheet) => {
  const nameOf = (id: string): string | undefined => wordsOf(sheet).find((word) => word.id === id)?.name;
  const frames = sampledFrames(sheet, STEP);
  const entries = decidedScenes(sheet, frames).flatMap((scene, index) => {
    if (!scene) return [];
    const entities = scene.nodes.map(({ label }) => nameOf(label));
    const measured = <Measure>(measure: (box: Area) => Measure): (Measure | null)[] =>
      scene.nodes.map(({ box }) => (box ? measure(box) : null));
    const frame = {
      entities,
      pos: measured(([left, top, right, bottom]) => [rounded((left + right) / 2), rounded((top + bottom) / 2)]),
      size: measured(([left, top, right, bottom]) => rounded((right - left) * (bottom - top))),
      bounding_box: measured((box) => box.map((side) => rounded(side))),
      geometric_relations: scene.edges
        .filter(({ verb }) => verb === CLOSE)
        .map(({ from, to }) => [entities[from], entities[to]]),
      semantic_relations: scene.edges
        .filter(({ verb }) => verb !== CLOSE)
        .map(({ from, verb, to }) => [entities[from], nameOf(verb), entities[to]]),
      step: phaseAt(sheet, at(frames, index))?.name ?? null,
    };
    return [[at(frames, index), frame] as const];
  });
  return `${JSON.stringify(Object.fromEntries(entries))}\n`;
};
