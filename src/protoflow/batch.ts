/**
 * Graphs made ready for the encoder. After l layers a node's encoding depends only on what lies within l edges of it, and
 * surgery repeats itself, so each layer computes each distinct neighbourhood once. The result is exactly the same.
 */
import { at } from '../case/arrays';
import type { Topology } from '../tensor/attention';
import { type Graphs, graphsOf, type View } from './dynamic-graph';
import { EDGE, type Inputs, layoutOf } from './inputs';

export const LAYERS = 3;

export interface Batch {
  graphs: Graphs;
  width: number;
  layers: Topology[];
  /** For each node, its row of the last layer's output. */
  rows: Int32Array;
  /** [graphs, those rows]: each graph's mean, with its memory on top. */
  pooling: Float32Array;
}

function scrambled(value: number, salt: number): number {
  const once = Math.imul(value ^ salt ^ (value >>> 15), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** Every node's edges, its loop first. */
function topologyOf({ rows, edges }: Graphs): Topology {
  const offsets = new Int32Array(rows.length + 1);
  for (let edge = 0; edge < edges.length; edge += 3) (offsets[(edges[edge + 2] as number) + 1] as number)++;
  for (let node = 0; node < rows.length; node++) (offsets[node + 1] as number) += (offsets[node] as number) + 1;
  const sources = new Int32Array(at(offsets, rows.length));
  const types = new Int32Array(sources.length).fill(EDGE.loop);
  const filled = offsets.slice();
  for (let node = 0; node < rows.length; node++) sources[(filled[node] as number)++] = node;
  for (let edge = 0; edge < edges.length; edge += 3) {
    const slot = (filled[edges[edge + 2] as number] as number)++;
    sources[slot] = edges[edge] as number;
    types[slot] = edges[edge + 1] as number;
  }
  return { offsets, sources, types };
}

/** A round of colour refinement: nodes share a row if their edges bring the same rows. They are known by a 64-bit sum. */
function refine({ offsets, sources, types }: Topology, before: Int32Array): { layer: Topology; rows: Int32Array } {
  const rows = new Int32Array(before.length);
  const mask = (2 << (32 - Math.clz32(before.length))) - 1;
  const [slots, lows, highs] = [new Int32Array(mask + 1).fill(-1), new Int32Array(mask + 1), new Int32Array(mask + 1)];
  const layer = {
    offsets: new Int32Array(offsets.length),
    sources: new Int32Array(sources.length),
    types: new Int32Array(types.length),
  };
  let count = 0;
  let links = 0;
  for (let node = 0; node < before.length; node++) {
    const first = offsets[node] as number;
    const end = offsets[node + 1] as number;
    let low = 0;
    let high = 0;
    for (let link = first; link < end; link++) {
      const brought = (before[sources[link] as number] as number) * 512 + (types[link] as number);
      low = (low + scrambled(brought, 0x2545f491)) | 0;
      high = (high + scrambled(brought, 0x1b873593)) | 0;
    }
    let slot = low & mask;
    while (slots[slot] !== -1 && (lows[slot] !== low || highs[slot] !== high)) slot = (slot + 1) & mask;
    if (slots[slot] === -1) {
      slots[slot] = count++;
      lows[slot] = low;
      highs[slot] = high;
      for (let link = first; link < end; link++) {
        layer.sources[links] = before[sources[link] as number] as number;
        layer.types[links++] = types[link] as number;
      }
      layer.offsets[count] = links;
    }
    rows[node] = slots[slot] as number;
  }
  return {
    rows,
    layer: {
      offsets: layer.offsets.slice(0, count + 1),
      sources: layer.sources.slice(0, links),
      types: layer.types.slice(0, links),
    },
  };
}

export function batchOf(inputs: Inputs, views: readonly View[]): Batch {
  const graphs = graphsOf(inputs, views);
  const whole = topologyOf(graphs);
  let rows: Int32Array = new Int32Array(graphs.rows);
  const layers = Array.from({ length: LAYERS }, () => {
    const refined = refine(whole, rows);
    rows = refined.rows;
    return refined.layer;
  });
  const distinct = at(layers, LAYERS - 1).offsets.length - 1;
  const pooling = new Float32Array(views.length * distinct);
  for (let graph = 0; graph < views.length; graph++) {
    const [first, end] = [at(graphs.firsts, graph), at(graphs.firsts, graph + 1) - Number(inputs.memory)];
    const share = 1 / (end - first);
    for (let node = first; node < end; node++) (pooling[graph * distinct + (rows[node] as number)] as number) += share;
    // In the mean, the memory would count for less the fuller the window is.
    if (inputs.memory) pooling[graph * distinct + at(rows, end)] = 1;
  }
  return { graphs, width: layoutOf(inputs).width, layers, rows, pooling };
}

// Edges times channels: about 12 MB for a tensor with a row an edge, of which a step holds some dozens.
const MOST_EDGE_VALUES = 3_000_000;
const MOST_GRAPHS = 96;

/** Cuts `views` into runs that are small enough to encode at once, by a network `size` channels wide. */
export function* inRuns<Each extends View>(views: readonly Each[], size: number): Generator<Each[]> {
  let [run, edges] = [[] as Each[], 0];
  for (const view of views) {
    const { classes = [], links = [] } = view.course.frames[view.second] ?? {};
    edges += view.course.inputs.window * (3 * classes.length + links.length);
    if (run.push(view) < MOST_GRAPHS && edges * size < MOST_EDGE_VALUES) continue;
    yield run;
    [run, edges] = [[], 0];
  }
  if (run.length > 0) yield run;
}
