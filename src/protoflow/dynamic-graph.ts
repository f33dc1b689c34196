/** Dynamic scene graphs: a backward window of frames, joined by temporal edges. */
import { at } from '../case/arrays';
import type { Course, Frame } from './course';
import { AGE_BANDS, ageBand, EDGE, FRAME_SPACING, type Inputs, layoutOf } from './inputs';

/** One second of an operation, which has a frame. */
export interface View {
  course: Course;
  second: number;
  /** For training: as if the recording began here, and as if the surgeon took this many times as long. */
  start?: number;
  pace?: number;
}

/** Many graphs as one. A graph's nodes are together, its newest frame's first, and its memory last. */
export interface Graphs {
  /** The distinct feature vectors, one after another. */
  features: number[];
  /** For each node, which of those it has. */
  rows: number[];
  /** Graph g's nodes are `[firsts[g], firsts[g + 1])`. */
  firsts: number[];
  /** From, type and to, for each edge but the loops. */
  edges: number[];
}

/** Newest first. Those before the start, and seconds with no scene, are missing. */
export function windowOf({ course, second, start = at(course.starts, second), pace = 1 }: View): (Frame | undefined)[] {
  const frames: (Frame | undefined)[] = [];
  // The window changes pace by less than the memory, since a surgeon's gestures vary less than a phase's length.
  const spacing = FRAME_SPACING / Math.sqrt(pace);
  for (let age = 0; age < course.inputs.window && second - Math.round(age * spacing) >= start; age++)
    frames.push(course.frames[second - Math.round(age * spacing)]);
  return frames;
}

export function graphsOf(inputs: Inputs, views: readonly View[]): Graphs {
  const layout = layoutOf(inputs);
  const { features, rows, firsts, edges }: Graphs = { features: [], rows: [], firsts: [0], edges: [] };
  const plainRows = new Int32Array((layout.empty + 1) * AGE_BANDS).fill(-1);
  const newRow = (): number => {
    for (let column = 0; column < layout.width; column++) features.push(0);
    return features.length / layout.width - 1;
  };
  const write = (row: number, column: number, values: number[]): void => {
    for (const [offset, value] of values.entries()) features[row * layout.width + column + offset] = value;
  };
  const rowOf = (kind: number, band: number, place?: number[]): number => {
    const known = place ? -1 : (plainRows[kind * AGE_BANDS + band] as number);
    if (known >= 0) return known;
    const row = newRow();
    write(row, kind, [1]);
    write(row, layout.age + band, [1]);
    if (place) write(row, layout.place, [1, ...place]);
    else plainRows[kind * AGE_BANDS + band] = row;
    return row;
  };

  for (const view of views) {
    const window = windowOf(view);
    const newest = rows.length;
    let [laterClasses, laterFirst] = [[] as number[], 0];
    for (let age = 0; age < window.length; age++) {
      const frame = window[age];
      if (!frame) continue;
      const first = rows.length;
      for (let node = 0; node < frame.classes.length; node++) {
        const kind = frame.classes[node] as number;
        rows.push(rowOf(kind, ageBand(age), frame.places[node]));
        for (let other = 0; other < laterClasses.length; other++) {
          if (laterClasses[other] === kind)
            edges.push(first + node, EDGE.earlier, laterFirst + other, laterFirst + other, EDGE.later, first + node);
        }
      }
      for (const link of frame.links) edges.push(first + link[0], link[1], first + link[2]);
      laterClasses = frame.classes;
      laterFirst = first;
    }
    if (inputs.memory) {
      const { course, second, start = at(course.starts, second), pace = 1 } = view;
      for (const node of window[0]?.classes.keys() ?? []) edges.push(newest + node, EDGE.memory, rows.length);
      const row = newRow();
      write(row, layout.memory, course.memoryAt(second, start, pace));
      rows.push(row);
    }
    firsts.push(rows.length);
  }
  return { features, rows, firsts, edges };
}
