import { z } from 'zod';

const floats = z.custom<Float64Array>((values) => values instanceof Float64Array);
const spans = z.array(z.object({ start: z.int(), end: z.int() }));

/** A video as the fallback decoder sees it. */
const streamSchema = z.object({
  format: z.enum(['mov', 'matroska', 'mpegts', 'mpeg', 'mpegvideo', 'avi', 'asf']),
  /** Which of a transport or program stream's streams it is. */
  id: z.string(),
  codec: z.string(),
  /** As stored. */
  width: z.int(),
  height: z.int(),
  /** A pixel's width over its height. */
  pixelShape: z.number(),
  /** Whether pictures may be stored in another order than they are shown in. */
  reorders: z.boolean(),
  /** Whether each field has a packet of its own. */
  inFields: z.boolean(),
  /** The unit of ffmpeg's times, and how far they run ahead of the index's, in seconds. */
  tick: z.number(),
  lead: z.number(),
});

const packetIndexSchema = z.object({
  table: z.object({ times: floats, duration: z.number() }),
  /** The file's own time of frame 0. */
  start: z.number(),
  /** For each packet, in decoding order, its frame. */
  frameOfPacket: z.custom<Int32Array>((values) => values instanceof Int32Array),
  /** Where decoding can begin, in rising order. */
  keys: z.array(
    z.object({
      packet: z.int(),
      frame: z.int(),
      timestamp: z.number(),
      place: z.number().optional(),
      from: z.number().optional(),
    }),
  ),
  /** Whether the timestamps put any frame out of decoding order. */
  reordered: z.boolean(),
  /** Frames whose packets are missing, and those that were predicted from them. */
  lost: spans,
  /** If ffprobe listed the packets, each one's byte in the file, or NaN. */
  places: floats.optional(),
  stream: streamSchema.optional(),
});

/** What opening a source's files has found, as it is cached. One that does not fit is made again. */
export const sourceIndexSchema = z.object({
  /** Tells this source's news of damage from another's. */
  id: z.string(),
  /** One for each file, in order. */
  parts: z.array(packetIndexSchema),
  /** The stretches known so far to have no pictures. */
  damaged: spans,
});

export type Stream = z.infer<typeof streamSchema>;
export type SourceIndex = z.infer<typeof sourceIndexSchema>;
