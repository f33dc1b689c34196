/** The scene graph of one frame: the drawn one or, where there is none, one proposed from the tools. */
import { at } from './arrays';
import { type FrameTable, secondFrames } from './frame-table';
import { type Interval, itemAt } from './intervals';
import { GRAPH_LANE, type Lanes, PHASE_LANE, runsOf } from './lanes';
import type { Area } from './reading';
import { areClose, boxAt, CLOSE, type Relation, type SceneGraph, type SceneObject } from './scene-graph';
import { ofKind, type Vocabulary, type Word, wordsOf } from './vocabulary';

export interface SceneNode {
  /** Its object's id or, in a proposed graph, its tool's. */
  id: string;
  label: string;
  box?: Area;
}

/** Between nodes, by their places in the list. One that follows from boxes has no id. */
export interface SceneEdge {
  id?: string;
  from: number;
  verb: string;
  to: number;
}

export interface Scene {
  drawn: boolean;
  nodes: SceneNode[];
  edges: SceneEdge[];
}

/** One label set's. */
export interface SceneSource extends Vocabulary {
  lanes: Lanes;
  graph: SceneGraph;
  /** The model's tools, which fill in where `lanes` are undecided. */
  proposed?: Lanes;
}

export function toolScene(tools: readonly string[]): Scene {
  return { drawn: false, nodes: tools.map((id) => ({ id, label: id })), edges: [] };
}

function drawnScene({ keyFrames }: SceneGraph, objects: SceneObject[], relations: Relation[], frame: number): Scene {
  const nodes = objects.map(({ id, label }) => ({ id, label, box: boxAt(keyFrames, id, frame) }));
  const placeOf = (object: string): number => objects.findIndex(({ id }) => id === object);
  const edges: SceneEdge[] = relations.map(({ id, from, verb, to }) => ({
    id,
    from: placeOf(from),
    verb,
    to: placeOf(to),
  }));
  nodes.forEach(({ box }, to) => {
    for (let from = 0; box && from < to; from++) {
      const other = at(nodes, from).box;
      if (other && !(at(objects, from).stated && at(objects, to).stated) && areClose(box, other))
        edges.push({ from, verb: CLOSE, to });
    }
  });
  return { drawn: true, nodes, edges };
}

/** Gives the items at each of a rising series of frames, in one pass. */
function sweeping<Item extends Interval>(items: readonly Item[]): (frame: number) => Item[] {
  let [next, open] = [0, [] as Item[]];
  return (frame) => {
    while ((items[next]?.start ?? Infinity) <= frame) open.push(at(items, next++));
    open = open.filter(({ end }) => end > frame);
    return open;
  };
}

/** `frames` rise. Where no tool is decided or analysed, there is no scene. */
export function scenesAt(
  { labels, lanes, graph, proposed = {} }: SceneSource,
  frames: readonly number[],
): (Scene | undefined)[] {
  const [objectsAt, relationsAt] = [sweeping(graph.objects), sweeping(graph.relations)];
  const tools = ofKind(labels, 'tool').map(({ id }) => [runsOf(lanes, id), runsOf(proposed, id)] as const);
  const alike = new Map<string, Scene>();
  return frames.map((frame) => {
    if (itemAt(runsOf(lanes, GRAPH_LANE), frame)) return drawnScene(graph, objectsAt(frame), relationsAt(frame), frame);
    const values = tools.map(([decided, said]) => (itemAt(decided, frame) ?? itemAt(said, frame))?.value);
    if (values.every((value) => value === undefined)) return undefined;
    const key = `${values}`;
    if (!alike.has(key)) alike.set(key, toolScene(values.filter(Boolean) as string[]));
    return alike.get(key);
  });
}

/** What ProtoFlow reads and learns from, a second at a time. */
export interface Operation {
  words: readonly Word[];
  scenes: readonly (Scene | undefined)[];
  /** The ids of the decided phases. */
  phases: readonly (string | undefined)[];
}

export function operationOf(source: SceneSource & { table: FrameTable }): Operation {
  const frames = secondFrames(source.table);
  return {
    words: wordsOf(source),
    scenes: scenesAt(source, frames),
    phases: frames.map((frame) => itemAt(runsOf(source.lanes, PHASE_LANE), frame)?.value),
  };
}
