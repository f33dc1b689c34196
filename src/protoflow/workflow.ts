/** A model following one operation as its scene graphs change. */

import { at } from '../case/arrays';
import type { Interval } from '../case/intervals';
import { squaredGap } from '../case/numbers';
import type { Point } from '../case/reading';
import { describeEdge, titleIn } from '../case/scene-words';
import { type Operation, type Scene, toolScene } from '../case/scenes';
import type { Word } from '../case/vocabulary';
import { splitRows } from '../tensor/dense';
import { type Owned, own } from '../tensor/owned';
import { named, Weights } from '../tensor/weights';
import { chaptersOf, likeliest } from './chapters';
import { Course, type Frame } from './course';
import { flagsOf, kindAt, outliersAt, phasesUnderWay, type Signs, signsOf } from './deviations';
import { EDGE, FRAME_SPACING } from './inputs';
import type { PhaseModel } from './model-file';
import { byPrototypes, type Classifier, type Encoder, type Encoding, encodeAll, loadEncoder } from './network';
import { centresIn, nearestIn, type Outlier } from './outliers';

/** An object or a relation that does not suit the prototype. */
export interface Oddity {
  /** Its node's or edge's in the scene. */
  id: string;
  text: string;
  score: number;
  /** Of this phase's seconds in the training. */
  share: number;
  /** Whether it is over the limit by itself. */
  unusual: boolean;
}

/** Seconds `[start, end)`. */
export interface Flag extends Interval {
  peak: number;
  /** At the peak, the worst first. */
  oddities: Oddity[];
}

/** The whole operation, a second at a time. */
export interface Outline extends Pick<Signs, 'own' | 'distance'> {
  /** Each second's phase by its place in the model, or −1: smoothed, and by itself. */
  chapters: Int16Array;
  online: Int16Array;
  /** [seconds, prototypes], or NaN. */
  distances: Float32Array;
  /** [seconds, size], or NaN. */
  embeddings: Float32Array;
  flags: Flag[];
}

/** One second, explained. */
export interface Moment {
  second: number;
  distances: number[];
  probabilities: number[];
  /** The chapter's, once there are chapters, and the nearest of its prototypes. */
  phase: number;
  prototype: number;
  oddities: Oddity[];
  /** Earlier seconds have no scene yet, so the window and the memory did without them. */
  provisional: boolean;
}

export interface PhaseMap {
  /** The model's points, in 0..1: its prototypes, then training seconds. */
  points: { place: Point; phase: number }[];
  path: { place: Point; second: number }[];
}

const SECONDS_AT_ONCE = 96;
const PATH_POINTS = 400;
const MAP_NEIGHBOURS = 4;

export class Workflow {
  private readonly network: { encoder: Encoder; classify: Classifier } & Owned;
  private readonly centres: Float32Array[][];
  private words: readonly Word[] = [];
  private course: Course;
  private encodings: (Encoding | undefined)[] = [];
  private chapters: Int16Array = new Int16Array();
  private underWay = this.chapters;

  constructor(readonly model: PhaseModel) {
    const weights = new Weights(model.tensors);
    this.centres = centresIn(model.description, model.tensors);
    this.network = own(() => ({ encoder: loadEncoder(weights), classify: byPrototypes(weights.get('prototypes')) }));
    this.course = new Course(model.description.inputs, []);
  }

  /** One that has proved that its weights fit its description. */
  static async tried(model: PhaseModel): Promise<Workflow> {
    let workflow: Workflow | undefined;
    try {
      workflow = new Workflow(model);
      await workflow.append([toolScene([])]);
      const moment = await workflow.explain(0);
      if (moment?.distances.length !== model.description.prototypes.length) throw new Error('It has other prototypes.');
      workflow.map();
      workflow.set({ words: [], scenes: [] });
      return workflow;
    } catch (cause) {
      workflow?.dispose();
      throw new Error('Its weights do not fit its description.', { cause });
    }
  }

  /** Takes the operation as it is now, and forgets only the seconds that a change can reach. */
  set({ words, scenes }: Pick<Operation, 'words' | 'scenes'>): void {
    const { inputs } = this.model.description;
    const [before, course] = [this.course, new Course(inputs, words, scenes)];
    const toolsIn = (frame?: Frame): string => `${frame?.classes.filter((kind) => kind < inputs.tools.length).sort()}`;
    let reach = -1;
    this.encodings = course.frames.map((frame, second) => {
      const old = before.frames[second];
      if (frame?.key !== old?.key)
        reach = Math.max(
          reach,
          !frame !== !old || (inputs.memory && toolsIn(frame) !== toolsIn(old))
            ? Infinity
            : second + FRAME_SPACING * inputs.window,
        );
      return second > reach ? this.encodings[second] : undefined;
    });
    [this.words, this.course] = [words, course];
  }

  /** Adds the next seconds, and gives the phase of each by itself. */
  async append(scenes: readonly (Scene | undefined)[]): Promise<number[]> {
    const seconds = scenes.map((_, index) => this.course.frames.length + index);
    for (const scene of scenes) this.course.add(scene);
    await this.encode(seconds);
    return seconds.map((second) => this.onlineAt(second));
  }

  /** Nothing, if the operation changes meanwhile. */
  async outline(breathe: () => unknown = () => {}): Promise<Outline | undefined> {
    const { course, model } = this;
    const missing = [...course.frames.keys()].filter((second) => course.frames[second] && !this.encodings[second]);
    for (let first = 0; first < missing.length; first += SECONDS_AT_ONCE) {
      await this.encode(missing.slice(first, first + SECONDS_AT_ONCE));
      await breathe();
      if (course !== this.course) return undefined;
    }
    const { description } = model;
    const encodings = course.frames.map((_, second) => this.encodings[second]);
    const chapters = chaptersOf(
      description.chaptering,
      encodings.map((each) => each?.probabilities),
    );
    [this.chapters, this.underWay] = [chapters, phasesUnderWay(chapters)];
    const signs = signsOf(description, this.centres, { course, encodings, chapters });
    const stacked = (field: 'distances' | 'embedding', width: number): Float32Array => {
      const rows = new Float32Array(encodings.length * width).fill(Number.NaN);
      for (const [second, each] of encodings.entries()) if (each) rows.set(each[field], second * width);
      return rows;
    };
    return {
      chapters,
      online: chapters.map((_, second) => this.onlineAt(second)),
      distances: stacked('distances', description.prototypes.length),
      embeddings: stacked('embedding', encodings.find(Boolean)?.embedding.length ?? 0),
      own: signs.own,
      distance: signs.distance,
      flags: flagsOf(course, signs, description.limits).map((flag) => ({
        ...flag,
        oddities: this.odditiesAt(flag.peak),
      })),
    };
  }

  async explain(second: number): Promise<Moment | undefined> {
    const { course } = this;
    await this.encode([second]);
    const encoding = this.encodings[second];
    if (!encoding) return undefined;
    const chapter = this.chapters[second] ?? -1;
    const phase = chapter < 0 ? this.onlineAt(second) : chapter;
    return {
      second,
      phase,
      prototype: nearestIn(encoding.distances, phase),
      distances: [...encoding.distances],
      probabilities: [...encoding.probabilities],
      oddities: this.odditiesAt(second),
      provisional: course.frames.lastIndexOf(undefined, second) >= 0,
    };
  }

  /** t-SNE cannot place a new point, so each second goes among the map's points that are nearest to it. */
  map(): PhaseMap {
    const { description, tensors } = this.model;
    const [embeddings, places] = [splitRows(named(tensors, 'map.embeddings')), splitRows(named(tensors, 'map.places'))];
    const points = description.mapPhases.map((phase, point) => ({ phase, place: [...at(places, point)] as Point }));
    const known = [...this.course.frames.keys()].filter((second) => this.encodings[second]);
    const path = known
      .filter((_, index) => index % Math.ceil(known.length / PATH_POINTS) === 0)
      .map((second) => {
        const { embedding } = this.encodings[second] as Encoding;
        const near = points
          .map(({ place }, point) => ({ place, pull: 1 / (1e-6 + squaredGap(embedding, at(embeddings, point))) ** 2 }))
          .sort((a, b) => b.pull - a.pull)
          .slice(0, MAP_NEIGHBOURS);
        const total = near.reduce((sum, { pull }) => sum + pull, 0);
        return {
          second,
          place: [0, 1].map((axis) =>
            near.reduce((sum, { place, pull }) => sum + (pull * at(place, axis)) / total, 0),
          ) as Point,
        };
      });
    return { points, path };
  }

  dispose(): void {
    this.course = new Course(this.course.inputs, []);
    this.network.dispose();
  }

  private async encode(seconds: readonly number[]): Promise<void> {
    const { course, encodings, network } = this;
    const views = seconds
      .filter((second) => course.frames[second] && !encodings[second])
      .map((second) => ({ course, second }));
    for (const [index, encoding] of (await encodeAll(network.encoder, network.classify, views)).entries())
      encodings[at(views, index).second] = encoding;
  }

  private onlineAt(second: number): number {
    const encoding = this.encodings[second];
    return encoding ? likeliest(encoding.probabilities) : -1;
  }

  private odditiesAt(second: number): Oddity[] {
    const { course, words, model } = this;
    const [frame, encoding] = [course.frames[second], this.encodings[second]];
    if (!frame || !encoding) return [];
    const limit = model.description.limits[kindAt(course, second)].outlier;
    const oddityOf = ({ nodes: places, type, score, share }: Outlier): Oddity => {
      const origins = places.map((place) => at(frame.origins, place));
      const nodes = origins.map((origin) => at(frame.scene.nodes, origin));
      const edge = frame.scene.edges.find(
        ({ from, verb, to }) =>
          from === origins[0] && to === origins[1] && EDGE.verbs + 2 * (course.verbs.get(verb) ?? -1) === type,
      );
      const text = edge ? describeEdge(frame.scene, edge, words) : titleIn(words, at(nodes, 0).label).toLowerCase();
      return { id: edge?.id ?? at(nodes, 0).id, text, score, share, unusual: score > limit };
    };
    return outliersAt(model.description, this.centres, course, this.underWay, second, encoding).map(oddityOf);
  }
}
