/** What a model reads of a scene graph, and where each part lies in a node's features. */
import { z } from 'zod';
import { MAX_LABELS } from '../case/vocabulary';

/** K: prototypes of each phase. */
export const PER_PHASE = 3;
export const MAX_WINDOW = 60;
/** Seconds between a window's frames. */
export const FRAME_SPACING = 3;

export const namingSchema = z.object({ id: z.string(), name: z.string().min(1) });

export const inputsSchema = z.object({
  window: z.int().min(1).max(MAX_WINDOW),
  memory: z.boolean(),
  /** Boxes, and the "close to" edges that follow from them. */
  positions: z.boolean(),
  /** A node's class is its place among the tools and then the anatomy. */
  tools: z.array(namingSchema).max(MAX_LABELS),
  anatomy: z.array(namingSchema).max(MAX_LABELS),
  verbs: z.array(namingSchema).max(MAX_LABELS),
});
export type Inputs = z.infer<typeof inputsSchema>;

/** After these, each verb has a type each way. */
export const EDGE = { loop: 0, earlier: 1, later: 2, memory: 3, close: 4, verbs: 5 };

/** A frame's age in the window is known to a power of two, so that alike nodes are many and are computed once. */
export const ageBand = (age: number): number => 32 - Math.clz32(age);
export const AGE_BANDS = ageBand(MAX_WINDOW - 1) + 1;
export const MEMORY_OF_A_TOOL = 3;

export interface Layout {
  /** The class of the one node that stands for a frame with nothing in it. */
  empty: number;
  age: number;
  place: number;
  memory: number;
  width: number;
  edgeTypes: number;
}

export function layoutOf({ tools, anatomy, verbs, positions, memory: remembers }: Inputs): Layout {
  const empty = tools.length + anatomy.length;
  const place = empty + 1 + AGE_BANDS;
  const memory = place + (positions ? 4 : 0);
  const width = memory + (remembers ? 2 + MEMORY_OF_A_TOOL * tools.length : 0);
  return { empty, age: empty + 1, place, memory, width, edgeTypes: EDGE.verbs + 2 * verbs.length };
}
