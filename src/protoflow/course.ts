/** An operation in a model's own numbers. */
import { at, countWhile } from '../case/arrays';
import { CLOSE } from '../case/scene-graph';
import type { Naming } from '../case/scene-words';
import type { Scene } from '../case/scenes';
import { findLabel, type Kind, ofKind, type Word } from '../case/vocabulary';
import { EDGE, type Inputs, layoutOf, MEMORY_OF_A_TOOL } from './inputs';

/** After so many seconds with no scene, the window and the memory start afresh. */
const LONGEST_GAP = 60;

/** One second's scene, less what the model does not read. It has a node at least. */
export interface Frame {
  scene: Scene;
  /** Alike for frames that the model cannot tell apart, if their nodes come in the same order. */
  key: string;
  classes: number[];
  /** Each node's place in the scene's list, or −1 for the empty one. */
  origins: number[];
  /** Each node's x, y and size. */
  places: (number[] | undefined)[];
  /** Both ways, as from, type and to. */
  links: [number, number, number][];
}

/** Each of a case's words that the model knows, with its place in the model's list. It follows a rename. */
export function placesIn(
  known: readonly Naming[],
  words: readonly (Naming & { kind: Kind })[],
  kind: Kind,
  first = 0,
): Map<string, number> {
  const own = ofKind(words, kind);
  return new Map(
    known.flatMap(({ id, name }, place) => {
      const word = own.find((each) => each.id === id) ?? findLabel(own, name);
      return word ? [[word.id, first + place] as const] : [];
    }),
  );
}

export class Course {
  readonly frames: (Frame | undefined)[] = [];
  /** For each second, the first one of its unbroken stretch. */
  readonly starts: number[] = [];
  readonly classes: Map<string, number>;
  readonly verbs: Map<string, number>;
  /** For each tool, the seconds in which it is seen. */
  private readonly sightings: number[][];
  private readonly known = new WeakMap<Scene, Frame>();
  private lastKnown = -Infinity;

  constructor(
    readonly inputs: Inputs,
    words: readonly Word[],
    scenes: readonly (Scene | undefined)[] = [],
  ) {
    this.classes = new Map([
      ...placesIn(inputs.tools, words, 'tool'),
      ...placesIn(inputs.anatomy, words, 'anatomy', inputs.tools.length),
    ]);
    this.verbs = placesIn(inputs.verbs, words, 'verb');
    this.sightings = inputs.tools.map(() => []);
    for (const scene of scenes) this.add(scene);
  }

  add(scene: Scene | undefined): void {
    const second = this.frames.length;
    const frame = scene && (this.known.get(scene) ?? this.frameOf(scene));
    this.frames.push(frame);
    this.starts.push(second - this.lastKnown > LONGEST_GAP ? second : at(this.starts, second - 1));
    if (!frame) return;
    this.known.set(frame.scene, frame);
    this.lastKnown = second;
    for (const each of frame.classes) if (this.sightings[each]?.at(-1) !== second) this.sightings[each]?.push(second);
  }

  /** How long the operation has run since `start`; then for each tool how long it has been seen, and how lately. */
  memoryAt(second: number, start: number, pace: number): number[] {
    const memory = [1, Math.log1p(pace * (second - start)) / 4];
    for (const seen of this.sightings) {
      const count = countWhile(seen, (each) => each <= second);
      const total = count - countWhile(seen, (each) => each < start);
      const since = pace * (second - (seen[count - 1] ?? 0));
      memory.push(
        ...(total > 0
          ? [Math.log1p(pace * total) / 3, Math.exp(-since / 20), Math.exp(-since / 200)]
          : Array(MEMORY_OF_A_TOOL).fill(0)),
      );
    }
    return memory;
  }

  private frameOf(scene: Scene): Frame {
    const origins = [...scene.nodes.keys()].filter((node) => this.classes.has(at(scene.nodes, node).label));
    const nodes = origins.map((origin) => at(scene.nodes, origin));
    const classes = nodes.map(({ label }) => this.classes.get(label) as number);
    const places = nodes.map(({ box }) =>
      box && this.inputs.positions
        ? [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2, Math.sqrt((box[2] - box[0]) * (box[3] - box[1]))]
        : undefined,
    );
    const links = scene.edges.flatMap((edge): Frame['links'] => {
      const [from, to, verb] = [origins.indexOf(edge.from), origins.indexOf(edge.to), this.verbs.get(edge.verb)];
      if (from < 0 || to < 0 || (edge.verb === CLOSE ? !this.inputs.positions : verb === undefined)) return [];
      const [there, back] =
        verb === undefined ? [EDGE.close, EDGE.close] : [EDGE.verbs + 2 * verb, EDGE.verbs + 2 * verb + 1];
      return [
        [from, there, to],
        [to, back, from],
      ];
    });
    const key = JSON.stringify([classes, places, links]);
    return classes.length > 0
      ? { scene, key, classes, origins, places, links }
      : { scene, key, classes: [layoutOf(this.inputs).empty], origins: [-1], places: [], links };
  }
}
