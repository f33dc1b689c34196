import { z } from 'zod';

const packetIndexSchema = z.object({
  table: z.object({ times: z.custom<Float64Array>((times) => times instanceof Float64Array), duration: z.number() }),
  start: z.number(),
  frameOfPacket: z.custom<Int32Array>((frames) => frames instanceof Int32Array),
  keys: z.array(z.object({ packet: z.int(), frame: z.int(), timestamp: z.number() })),
  reordered: z.boolean(),
});

/** What opening a source's files has found, as it is cached. One that does not fit is made again. */
export const sourceIndexSchema = packetIndexSchema.extend({
  /** Tells this source's news of damage from another's. */
  id: z.string(),
  /** One for each file, in order. */
  parts: z.array(packetIndexSchema),
  /** The stretches known so far to have no pictures. */
  damaged: z.array(z.object({ start: z.int(), end: z.int() })),
});

export type SourceIndex = z.infer<typeof sourceIndexSchema>;
