import { z } from 'zod';
import { at } from '../case/arrays';
import { secondFrames } from '../case/frame-table';
import { CHOLECYSTECTOMY_PHASES } from '../case/presets';
import type { Area } from '../case/reading';
import { CLOSE } from '../case/scene-graph';
import { findLabel, ofKind, titleOf, type Word, wordsOf } from '../case/vocabulary';
import type { Reader, Writer } from './model';
import { boxWithin, rounded } from './moments';
import { decidedScenes, phaseAt } from './sheet';
import { BAG, foundIn, INSTRUMENTS, TARGETS, TRIPLETS, VERBS } from './triplets';

const COLUMNS = { instrument: 1, verb: 7, target: 8, phase: 14 };
type Category = keyof typeof COLUMNS;

const USUAL: Record<Category, readonly string[]> = {
  instrument: INSTRUMENTS,
  verb: VERBS,
  target: TARGETS,
  phase: CHOLECYSTECTOMY_PHASES,
};
const PHASE_SPELLINGS =
  'preparation carlot-triangle-dissection clipping-and-cutting gallbladder-dissection gallbladder-packaging cleaning-and-coagulation gallbladder-extraction'.split(
    ' ',
  );

const names = z.record(z.string(), z.string()).optional();
const schema = z.object({
  annotations: z.record(z.string().regex(/^\d+$/), z.array(z.array(z.number()).length(15))),
  categories: z.object({ instrument: names, verb: names, target: names, phase: names }).optional(),
});

/** Triplets, boxes and phases, a second at a time. */
export const readCholecT50: Reader<object> = (json) => {
  if (!('annotations' in json) || Array.isArray(json.annotations) || typeof json.annotations !== 'object')
    return undefined;
  const { annotations, categories } = schema.parse(json);
  const listed = (category: Category): Readonly<Record<number, string>> => categories?.[category] ?? USUAL[category];
  const seconds = Object.entries(annotations).map(([second, rows]) => {
    const nameIn = (row: number[], category: Category): string | undefined => {
      const number = at(row, COLUMNS[category]);
      const name = listed(category)[number];
      if (name === undefined && number !== -1)
        throw new Error(`Second ${second} has ${category} ${number}, which its categories do not name.`);
      return name;
    };
    const boxIn = (row: number[], category: Category): Area | undefined => {
      const [left = 0, top = 0, width = 0, height = 0] = row.slice(COLUMNS[category] + 2);
      return boxWithin([left, top, left + width, top + height]);
    };
    const triplets = rows.map((row) => ({
      instrument: nameIn(row, 'instrument'),
      verb: nameIn(row, 'verb'),
      target: nameIn(row, 'target'),
      instrumentBox: boxIn(row, 'instrument'),
      targetBox: boxIn(row, 'target'),
    }));
    return { second: Number(second), phase: rows[0] && nameIn(rows[0], 'phase'), triplets };
  });
  return [foundIn(seconds, Object.values(listed('instrument')), Object.values(listed('phase')))];
};

const boxColumns = (box?: Area): number[] =>
  box ? [box[0], box[1], box[2] - box[0], box[3] - box[1]].map((value) => rounded(value)) : [-1, -1, -1, -1];

/** CholecT50's names keep their numbers, and a case's other names follow them. */
export const writeCholecT50: Writer = (sheet) => {
  const words = wordsOf(sheet);
  const spelled = (name: string): string => titleOf({ name }).toLowerCase().replaceAll(' ', '_');
  const lists = {
    instrument: INSTRUMENTS.map(spelled),
    verb: VERBS.map(spelled),
    target: TARGETS.map(spelled),
    phase: [...PHASE_SPELLINGS],
  };
  const numberOf = (category: Category, { id, name }: Word): number => {
    const known = Math.max(USUAL[category].indexOf(id), lists[category].indexOf(name));
    return known >= 0 ? known : lists[category].push(name) - 1;
  };
  const wordOf = (id: string): Word => words.find((word) => word.id === id) as Word;
  const bag = findLabel(ofKind(words, 'tool'), BAG);
  const frames = secondFrames(sheet.table);
  const seconds = decidedScenes(sheet, frames).flatMap((scene, second) => {
    if (!scene) return [];
    const phase = phaseAt(sheet, at(frames, second));
    const row = (from?: number, verb?: string, to?: number): number[] => {
      const [actor, target] = [scene.nodes[from ?? -1], scene.nodes[to ?? -1]];
      const numbers = [
        actor ? numberOf('instrument', wordOf(actor.label)) : -1,
        verb ? numberOf('verb', wordOf(verb)) : actor ? VERBS.length - 1 : -1,
        target ? numberOf('target', wordOf(target.label)) : actor ? TARGETS.length - 1 : -1,
      ] as const;
      const triplet = TRIPLETS.findIndex((each) => `${each}` === `${numbers}`);
      return [
        triplet,
        numbers[0],
        1,
        ...boxColumns(actor?.box),
        numbers[1],
        numbers[2],
        1,
        ...boxColumns(target?.box),
        phase ? numberOf('phase', phase) : -1,
      ];
    };
    const acts = scene.edges.filter(({ verb }) => verb !== CLOSE);
    const idle = scene.nodes.flatMap(({ label }, node) => {
      if (acts.some(({ from, to }) => from === node || to === node)) return [];
      return [wordOf(label).kind === 'tool' && label !== bag?.id ? row(node) : row(undefined, undefined, node)];
    });
    const rows = [...acts.map(({ from, verb, to }) => row(from, verb, to)), ...idle];
    return [[second, rows.length > 0 ? rows : [row()]] as const];
  });
  const triplet = TRIPLETS.map(
    ([instrument, verb, target]) => `${[lists.instrument[instrument], lists.verb[verb], lists.target[target]]}`,
  );
  const categories = Object.fromEntries(
    Object.entries({ ...lists, triplet }).map(([category, list]) => [category, { ...list }]),
  );
  return `${JSON.stringify({ fps: 1, num_frames: seconds.length, categories, annotations: Object.fromEntries(seconds) })}\n`;
};
