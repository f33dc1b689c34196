/** CholecT50's vocabulary, and its instrument-verb-target triplets as scene graphs. */
import { CHOLECYSTECTOMY_ANATOMY, CHOLECYSTECTOMY_TOOLS, CHOLECYSTECTOMY_VERBS } from '../case/presets';
import type { Area } from '../case/reading';
import { nameKey } from '../case/vocabulary';
import type { Found, Moment } from './model';
import { checkCounts, spanJoiner } from './moments';

export const BAG = 'SpecimenBag';
export const INSTRUMENTS: readonly string[] = CHOLECYSTECTOMY_TOOLS.filter((name) => name !== BAG);
export const VERBS: readonly string[] = [...CHOLECYSTECTOMY_VERBS, 'null_verb'];
export const TARGETS: readonly string[] = [...CHOLECYSTECTOMY_ANATOMY, BAG, 'null_target'];

// For each instrument, its verbs with their targets' numbers, in the order that the triplets are numbered.
const ACTIONS: Record<string, number[]>[] = [
  { Dissect: [1, 0, 10], Grasp: [3, 2, 4, 1, 0, 12, 8, 10, 11, 13], Pack: [0], Retract: [2, 4, 1, 0, 12, 8, 10, 11] },
  {
    Coagulate: [7, 5, 3, 2, 4, 1, 0, 8, 10, 11],
    Dissect: [9, 3, 2, 1, 0, 10],
    Grasp: [1, 8, 13],
    Retract: [2, 4, 0, 8, 10],
  },
  { Coagulate: [5, 3, 2, 4, 1, 0, 8, 10], Cut: [5, 11], Dissect: [5, 3, 2, 1, 0, 10, 11], Retract: [0, 8] },
  { Coagulate: [10], Cut: [9, 5, 3, 2, 1, 8, 10, 11], Dissect: [1, 0, 10] },
  { Clip: [5, 3, 2, 4, 1] },
  { Aspirate: [6], Dissect: [2, 4, 1, 0, 10], Irrigate: [7, 4, 8], Retract: [0, 8, 10] },
];

export const TRIPLETS: readonly (readonly [instrument: number, verb: number, target: number])[] = [
  ...ACTIONS.flatMap((actions, instrument) =>
    Object.entries(actions).flatMap(([verb, targets]) =>
      targets.map((target) => [instrument, VERBS.indexOf(verb), target] as const),
    ),
  ),
  ...INSTRUMENTS.map((_, instrument) => [instrument, VERBS.length - 1, TARGETS.length - 1] as const),
];

export interface Triplet {
  instrument?: string;
  verb?: string;
  target?: string;
  instrumentBox?: Area;
  targetBox?: Area;
}

export interface TripletSecond {
  second: number;
  phase?: string;
  triplets: Triplet[];
}

const isNamed = (name?: string): name is string => name !== undefined && !name.startsWith('null');

/** Each row has an instrument of its own, as two graspers do, unless two have the same box. Targets are shared. */
function momentOf({ second, triplets }: TripletSecond, tools: readonly string[]): Moment {
  const moment: Moment = { start: second, end: second + 1, nodes: [], edges: [] };
  checkCounts(triplets.length, triplets.length, `Second ${second}`);
  const nodeOf = (name: string, box: Area | undefined, isShared: boolean): number => {
    const known = moment.nodes.findIndex((node) => isShared && node.name === name && `${node.box}` === `${box}`);
    const kind = tools.some((tool) => nameKey(tool) === nameKey(name)) ? 'tool' : 'anatomy';
    return known >= 0 ? known : moment.nodes.push({ name, kind, box }) - 1;
  };
  for (const { instrument, verb, target, instrumentBox, targetBox } of triplets) {
    const from = isNamed(instrument) ? nodeOf(instrument, instrumentBox, instrumentBox !== undefined) : undefined;
    const to = isNamed(target) ? nodeOf(target, targetBox, true) : undefined;
    if (from !== undefined && to !== undefined && isNamed(verb)) moment.edges.push({ from, verb, to });
  }
  return moment;
}

/** The graphs, with the tools and phases that they imply. The bag is there only as a target, so nothing says when it is absent. */
export function foundIn(seconds: TripletSecond[], instruments: readonly string[], phases: readonly string[]): Found {
  const tools = [...instruments, ...(instruments.some((name) => nameKey(name) === 'grasper') ? [BAG] : [])];
  const { spans, add } = spanJoiner();
  const moments = seconds
    .sort((a, b) => a.second - b.second)
    .map((each) => {
      const moment = momentOf(each, tools);
      const shown = new Set(moment.nodes.map(({ name }) => nameKey(name)));
      for (const name of tools)
        if (name !== BAG || shown.has(nameKey(BAG))) add(moment, name, !shown.has(nameKey(name)));
      if (each.phase) add(moment, each.phase, false);
      return moment;
    });
  const labels: Found['labels'] = [
    ...tools.map((name) => ({ name, kind: 'tool' as const })),
    ...phases.map((name) => ({ name, kind: 'phase' as const })),
  ];
  const remarks = tools.includes(BAG) ? ['The specimen bag is marked only where a tool acts on it.'] : [];
  return { unit: 'seconds', labels, spans, moments, explicit: true, remarks };
}
