/** What a trained network needs in order to explain itself: what each prototype holds, its example, limits, and a map. */

import seedrandom from 'seedrandom';
import { at, grouped, sampleOf } from '../../case/arrays';
import { mean, squaredGap } from '../../case/numbers';
import { CLOSE } from '../../case/scene-graph';
import { joinRows, splitRows } from '../../tensor/dense';
import { named, type Tensors } from '../../tensor/weights';
import type { Frame } from '../course';
import { heldRuns, kindAt, signsOf } from '../deviations';
import { windowOf } from '../dynamic-graph';
import { EDGE, FRAME_SPACING, type Inputs, layoutOf, PER_PHASE } from '../inputs';
import { type Example, type GraphKind, type Limits, PHASE_FORMAT, type PhaseModel, type Shares } from '../model-file';
import type { Encoding } from '../network';
import { type Atlas, centresIn, gapTo, nearestIn, partsOf } from '../outliers';
import { chaptersIn, type Fitted, type Read } from './fit';
import type { Labelled, Material } from './material';

const FLAGS_AN_HOUR = { outlier: 1, distance: 0 };
// An hour of validation may hold nothing odd at all. The first is where cross-validation over twelve triplet operations
// put the limit; the validation operations' tools stay under the second.
const LEAST_OUTLIER = { drawn: 6.2, tools: 4 };
// The next operation's furthest second is often further than validation's.
const DISTANCE_MARGIN = 1.5;
const MAP_POINTS = 560;

interface Member extends Labelled {
  frame: Frame;
  encoding: Encoding;
  credit: string;
  prototype: number;
  /** Whether its window's frame of that age is of its phase. */
  isOwn(age: number): boolean;
}

/** A tool's share is of all the seconds. Anatomy's and relations' are of those whose graph is drawn. */
function sharesOf(members: readonly Member[], inputs: Inputs): Shares {
  const counts = new Map<string, number>();
  for (const [frame, { length }] of grouped(members, (member) => member.frame))
    for (const key of new Set(partsOf(frame).flatMap(({ key, habit = [] }) => [key, ...habit])))
      counts.set(key, (counts.get(key) ?? 0) + length);
  const drawn = members.filter(({ frame }) => frame.scene.drawn).length;
  return Object.fromEntries(
    [...counts].map(([key, count]) => [
      key,
      Number((count / (Number(key) < inputs.tools.length ? members.length : drawn)).toPrecision(3)),
    ]),
  );
}

function exampleOf(
  members: readonly Member[],
  prototype: number,
  kind: GraphKind,
  { tools, anatomy, verbs }: Inputs,
): Example | undefined {
  const gapOf = ({ encoding }: Member): number => at(encoding.distances, prototype);
  const [nearest] = members
    .filter(({ course, second }) => kindAt(course, second) === kind)
    .sort((a, b) => gapOf(a) - gapOf(b));
  if (!nearest) return undefined;
  // The window may reach back into the phase before.
  const frames = windowOf(nearest).filter((frame, age) => frame && nearest.isOwn(age)) as Frame[];
  const worth = (alike: Frame[]): number => alike.length * (partsOf(at(alike, 0)).length > 0 ? 1 : 0.2);
  const [[frame = nearest.frame] = []] = [
    ...grouped(
      frames,
      (each) =>
        `${partsOf(each)
          .map(({ key }) => key)
          .sort()}`,
    ).values(),
  ].sort((a, b) => worth(b) - worth(a));
  const things = [...tools, ...anatomy];
  return {
    nodes: frame.classes.flatMap((each) => (things[each] ? { label: at(things, each).id } : [])),
    edges: frame.links.flatMap(([from, type, to], link) =>
      link % 2 ? [] : { from, to, verb: verbs[(type - EDGE.verbs) / 2]?.id ?? CLOSE },
    ),
    credit: nearest.credit,
    second: nearest.second,
  };
}

/** Each class's mean encoding among some seconds, or zeros. */
function classCentres(members: readonly Member[], classes: number, size: number): Float32Array[] {
  const nodes = grouped(
    members.flatMap(({ frame, encoding }) =>
      frame.classes.map((kind, node) => ({ kind, values: at(encoding.nodes, node) })),
    ),
    ({ kind }) => kind,
  );
  return Array.from({ length: classes }, (_, kind) =>
    new Float32Array(size).map((_, channel) => mean(nodes.get(kind)?.map(({ values }) => at(values, channel)) ?? [0])),
  );
}

/** The lowest limits at which the held-out seconds raise few flags. A kind of graph that they lack takes the other's. */
export function limitsOf(
  atlas: Atlas,
  { tensors, chaptering }: Pick<Fitted, 'tensors' | 'chaptering'>,
  validated: readonly (Material & Read)[],
): Limits {
  const centres = centresIn(atlas, tensors);
  const signed = validated.map((each) => ({
    ...each,
    signs: signsOf(atlas, centres, { ...each, chapters: chaptersIn(chaptering, each) }),
  }));
  const limitOf = (kind: GraphKind, sign: 'outlier' | 'distance'): number | undefined => {
    const curves = signed.map(({ course, labels, signs }) =>
      signs[sign].map((value, second) =>
        at(labels, second) >= 0 && kindAt(course, second) === kind ? value : Number.NaN,
      ),
    );
    const known = curves.flatMap((curve) => [...curve].filter((value) => !Number.isNaN(value)));
    const allowed = (FLAGS_AN_HOUR[sign] * known.length) / 3600;
    const values = known.filter(Number.isFinite).sort((a, b) => b - a);
    let limit = values[0];
    // Down from the top, since flags merge again at very low limits.
    for (let rank = 1; rank < values.length; rank = Math.ceil(rank * 1.1)) {
      const tried = at(values, rank);
      if (curves.flatMap((curve) => heldRuns(curve.length, (second) => at(curve, second) > tried)).length > allowed)
        break;
      limit = tried;
    }
    return limit;
  };
  const limitsFor = (kind: GraphKind, other: GraphKind): Limits[GraphKind] => ({
    outlier: Math.max(LEAST_OUTLIER[kind], limitOf(kind, 'outlier') ?? limitOf(other, 'outlier') ?? 0),
    distance: DISTANCE_MARGIN * (limitOf(kind, 'distance') ?? limitOf(other, 'distance') ?? 0),
  });
  return { drawn: limitsFor('drawn', 'tools'), tools: limitsFor('tools', 'drawn') };
}

/** t-SNE of the prototypes and a sample of each phase. */
async function mapOf(
  prototypes: Float32Array[],
  byPhase: Member[][],
): Promise<{ tensors: Tensors; mapPhases: number[] }> {
  // On demand, which also keeps this LGPL library a file of its own.
  const { TSNE } = await import('@saehrimnir/druidjs');
  const random = seedrandom('map');
  const sample = byPhase.flatMap((members) => sampleOf(members, Math.ceil(MAP_POINTS / byPhase.length), random));
  const points = [...prototypes, ...sample.map(({ encoding }) => encoding.embedding)];
  // Less each row's least, which leaves its softmax the same. DruidJS's underflows for a point far from all the others.
  const gaps = points.map((point, own) => {
    const row = points.map((other) => squaredGap(point, other));
    const least = Math.min(...row.filter((_, other) => other !== own));
    return row.map((gap) => Math.max(0, gap - least));
  });
  const places = new TSNE(gaps, {
    metric: 'precomputed',
    perplexity: Math.min(30, points.length / 4),
    seed: 1,
  }).transform();
  const scaled = (axis: number): ((place: ArrayLike<number>) => number) => {
    const all = places.map((place) => at(place, axis));
    const [least, most] = [Math.min(...all), Math.max(...all)];
    return (place) => (at(place, axis) - least) / (most - least || 1);
  };
  const [x, y] = [scaled(0), scaled(1)];
  return {
    tensors: new Map([
      ['map.embeddings', joinRows(points)],
      ['map.places', joinRows(places.map((place) => Float32Array.of(x(place), y(place))))],
    ]),
    mapPhases: [...prototypes.map((_, index) => Math.floor(index / PER_PHASE)), ...sample.map(({ phase }) => phase)],
  };
}

/** `taught` is the unspoiled training operations, as the fitted network reads them. */
export async function describe(
  fitted: Fitted,
  taught: readonly (Material & Read)[],
  validated: readonly (Material & Read)[],
  title: string,
): Promise<PhaseModel> {
  const { inputs, chaptering } = fitted;
  const members = taught.flatMap(({ views, encodings, lesson, labels }) =>
    views.map((view): Member => {
      const encoding = encodings[view.second] as Encoding;
      const isOwn = (age: number): boolean => labels[view.second - age * FRAME_SPACING] === view.phase;
      return {
        ...view,
        encoding,
        isOwn,
        frame: view.course.frames[view.second] as Frame,
        credit: lesson.credit,
        prototype: nearestIn(encoding.distances, view.phase),
      };
    }),
  );
  const points = splitRows(named(fitted.tensors, 'prototypes'));
  const byPhase = fitted.phases.map((_, phase) => members.filter((member) => member.phase === phase));
  const held = points.map((_, prototype) => members.filter((member) => member.prototype === prototype));
  const tensors = new Map(fitted.tensors).set(
    'centres',
    joinRows(held.flatMap((own) => classCentres(own, layoutOf(inputs).empty, at(points, 0).length))),
  );
  const counted = held.map((own) => ({ shares: sharesOf(own, inputs) }));
  const centres = centresIn({ inputs, prototypes: counted }, tensors);
  const prototypes = counted.map(({ shares }, prototype) => {
    const example = (kind: GraphKind): Example | undefined =>
      exampleOf(at(byPhase, Math.floor(prototype / PER_PHASE)), prototype, kind, inputs);
    const gaps = at(held, prototype).flatMap(({ encoding }) =>
      encoding.nodes.map((node) => gapTo(at(centres, prototype), node)),
    );
    return {
      name: '',
      examples: { drawn: example('drawn'), tools: example('tools') },
      shares,
      spread: Math.max(1e-3, mean(gaps) || 1),
    };
  });
  const phases = fitted.phases.map((phase, index) => ({ ...phase, shares: sharesOf(at(byPhase, index), inputs) }));
  const atlas = { inputs, phases, prototypes, shares: sharesOf(members, inputs) };
  const usual = members.map(({ encoding, prototype }) => at(encoding.distances, prototype)).sort((a, b) => a - b);
  const far = Math.max(1, at(usual, Math.floor(0.99 * usual.length)));
  const map = await mapOf(points, byPhase);
  const limits = limitsOf(atlas, { tensors, chaptering }, validated.length > 0 ? validated : taught);
  return {
    description: { format: PHASE_FORMAT, title, ...atlas, chaptering, limits, far, mapPhases: map.mapPhases },
    tensors: new Map([...tensors, ...map.tensors]),
  };
}
