/** Matching a frame's objects and relations against a prototype, to find the ones that do not belong. */

import { at, remembered } from '../case/arrays';
import { squaredGap } from '../case/numbers';
import { splitRows } from '../tensor/dense';
import { named, type Tensors } from '../tensor/weights';
import type { Frame } from './course';
import { EDGE, layoutOf, PER_PHASE } from './inputs';
import type { PhaseDescription, Shares } from './model-file';
import type { Encoding } from './network';

/** An object, or a relation between two. Nodes are by their places in the frame. */
export interface Part {
  /** "class" or "class type class" */
  key: string;
  nodes: number[];
  /** A relation's edge type. */
  type?: number;
  /** The keys of a relation's tool with its verb, and of its verb alone. */
  habit?: [string, string];
}

export const partsOf = remembered(({ classes, origins, links }: Frame): Part[] => [
  ...classes.flatMap((kind, node) => (at(origins, node) < 0 ? [] : { key: `${kind}`, nodes: [node] })),
  ...links.flatMap(([from, type, to], link): Part | [] =>
    link % 2 || type < EDGE.verbs
      ? []
      : {
          key: `${classes[from]} ${type} ${classes[to]}`,
          nodes: [from, to],
          type,
          habit: [`${classes[from]} ${type} *`, `* ${type} *`],
        },
  ),
]);

export interface Outlier extends Part {
  /** Roughly the log of how many times rarer it is here than it should be. */
  score: number;
  /** Of the training seconds of this phase. */
  share: number;
}

// A share below this, a few seconds of the training, is as good as none.
const FLOOR = 3e-4;
// At 0 all that is rare here would count alike. At 1 only what is common elsewhere would, and never a novelty.
const ELSEWHERE = 0.3;
const ENCODING_WEIGHT = 0.2;

export type Atlas = Pick<PhaseDescription, 'inputs' | 'phases' | 'prototypes' | 'shares'>;

/** The one of a phase's prototypes that is nearest. */
export function nearestIn(distances: ArrayLike<number>, phase: number): number {
  let best = phase * PER_PHASE;
  for (let each = best + 1; each < (phase + 1) * PER_PHASE; each++)
    if (at(distances, each) < at(distances, best)) best = each;
  return best;
}

/** For each prototype, the mean encodings of the classes that it holds. */
export function centresIn(
  { inputs, prototypes }: Pick<Atlas, 'inputs'> & { prototypes: readonly { shares: Shares }[] },
  tensors: Tensors,
): Float32Array[][] {
  const [rows, classes] = [splitRows(named(tensors, 'centres')), layoutOf(inputs).empty];
  return prototypes.map(({ shares }, prototype) =>
    Array.from({ length: classes }, (_, kind) => at(rows, prototype * classes + kind)).filter(
      (_, kind) => (shares[kind] ?? 0) > 0.01,
    ),
  );
}

export const gapTo = (centres: readonly Float32Array[], node: Float32Array): number =>
  centres.length > 0 ? Math.sqrt(Math.min(...centres.map((centre) => squaredGap(centre, node)))) : 0;

/** The frame's parts against the nearest prototype of `phase`, in the frame's order. */
export function matchParts(
  atlas: Atlas,
  centres: Float32Array[][],
  frame: Frame,
  { distances, nodes }: Encoding,
  phase: number,
): Outlier[] {
  const nearest = nearestIn(distances, phase);
  const [prototype, { shares }] = [at(atlas.prototypes, nearest), at(atlas.phases, phase)];
  const overall = (key: string): number => atlas.shares[key] ?? 0;
  const rarity = (expected: number, found: number): number =>
    ELSEWHERE * Math.log(expected + FLOOR) - Math.log(found + FLOOR);
  const strangeness = nodes.map(
    (node) => ENCODING_WEIGHT * Math.log(Math.max(1, gapTo(at(centres, nearest), node) / prototype.spread)),
  );
  return partsOf(frame).map((part) => {
    const share = shares[part.key] ?? 0;
    const here = rarity(overall(part.key), (share + (prototype.shares[part.key] ?? 0)) / 2);
    const actor = at(part.nodes, 0);
    // A tool doing what it never does is odd in any phase.
    const anywhere = part.habit
      ? rarity(Math.min(overall(`${frame.classes[actor]}`), overall(part.habit[1])), overall(part.habit[0]))
      : -Infinity;
    return { ...part, share, score: Math.max(here, anywhere) + at(strangeness, actor) };
  });
}
