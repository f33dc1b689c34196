/** A lesson, and the shape that it is checked against wherever it is read. It is never changed in place. */
import { z } from 'zod';
import { remembered } from '../case/arrays';
import type { CaseDocument } from '../case/document';
import type { FrameTable } from '../case/frame-table';
import type { Interval } from '../case/intervals';
import type { Area, Point } from '../case/reading';
import { documentSchema } from '../formats/schemas';

export const LIMITS = {
  clips: 100,
  /** Of one clip: six minutes at 25 fps. */
  frames: 9000,
  seconds: 3600,
  /** Of all of a lesson's media. */
  bytes: 1e9,
  title: 200,
  notes: 10_000,
  choices: 9,
  side: 1920,
};

/** In the order in which they are revealed. */
export const OVERLAYS = { heat: 'Heat map', names: 'Tool names', graph: 'Scene graph', phase: 'Phase' } as const;
export type Overlay = keyof typeof OVERLAYS;
export const OVERLAY_NAMES = Object.keys(OVERLAYS) as Overlay[];

/** A drawing, in 0..1 of the picture. An arrow runs from its first point to its last, and a spotlight reaches that far. */
export interface Mark {
  kind: 'pen' | 'arrow' | 'spotlight';
  points: Point[];
}

/** The first two keep no answer: it is looked up in the decided labels each time. */
export type Question =
  | { kind: 'tools' | 'phase' | 'next' }
  | { kind: 'point'; label: string }
  | { kind: 'choice'; prompt: string; choices: { text: string; right: boolean }[] }
  | { kind: 'place'; prompt: string; area?: Area };

export interface Pause {
  frame: number;
  /** The overlays come one at a time. */
  reveal: boolean;
  marks: Mark[];
  question?: Question;
}

/** The model's maps of some frames. `file` has a byte a point: by frame, then by tool, then by row. */
export interface Heat {
  file: File;
  size: number;
  tools: string[];
  maps: { frame: number; area: Area }[];
}

/** Where a clip was cut from. It stays on this machine. */
export interface Origin {
  caseId: string;
  recording: string;
  set: string;
  /** The case's frame that is the clip's first. */
  start: number;
  /** The case's masks that are black in the clip. */
  masks: Area[];
}

/** A clip's own pictures, which are de-identified before they are stored. */
export interface Footage {
  video: File;
  poster: File;
  width: number;
  height: number;
  /** When each frame starts, and then when the last one ends. */
  edges: number[];
  blurred: Interval[];
  /** The frames that a person looks at before it leaves. */
  strip: number[];
  /** The scope's circle was not found, so writing may be left on the picture. */
  rimless: boolean;
}

export interface ClipLabels {
  /** Its first set has the teacher's decisions, and `PROPOSED` the model's proposals. */
  document: CaseDocument;
  /** The decided phase that follows the clip's last. */
  phaseAfter?: string;
}

export interface Clip extends Footage, ClipLabels {
  id: string;
  title: string;
  notes: string;
  overlays: Overlay[];
  /** The learner labels it before seeing the teacher's labels. */
  practice: boolean;
  /** By frame. */
  pauses: Pause[];
  heat?: Heat;
  narration?: { file: File; seconds: number };
  origin?: Origin;
}

export interface Lesson {
  title: string;
  clips: Clip[];
}

export const PROPOSED = 'proposed';

export const framesOf = ({ edges }: Pick<Clip, 'edges'>): number => edges.length - 1;

const tableOfEdges = remembered(
  (edges: number[]): FrameTable => ({ times: Float64Array.from(edges.slice(0, -1)), duration: edges.at(-1) ?? 0 }),
);
export const tableOf = ({ edges }: Pick<Clip, 'edges'>): FrameTable => tableOfEdges(edges);

export const titleOfClip = ({ title }: Clip, index: number): string => title.trim() || `Clip ${index + 1}`;
export const titleOfLesson = ({ title }: Lesson): string => title.trim() || 'Untitled lesson';

export function mediaOf({ clips }: Lesson): File[] {
  const files = clips.flatMap(({ video, poster, heat, narration }) => [video, poster, heat?.file, narration?.file]);
  return [...new Map(files.flatMap((file) => (file ? [[file.name, file] as const] : []))).values()];
}

export const bytesOf = (lesson: Lesson): number => mediaOf(lesson).reduce((sum, { size }) => sum + size, 0);

const count = z.int().nonnegative();
const share = z.number().min(0).max(1);
const area = z.tuple([share, share, share, share]);
const title = z.string().max(LIMITS.title);
const side = z.int().min(2).max(LIMITS.side);

const questionSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['tools', 'phase', 'next']) }),
  z.object({ kind: z.literal('point'), label: z.string() }),
  z.object({
    kind: z.literal('choice'),
    prompt: title,
    choices: z.array(z.object({ text: title, right: z.boolean() })).max(LIMITS.choices),
  }),
  z.object({ kind: z.literal('place'), prompt: title, area: area.optional() }),
]);

const pauseSchema = z.object({
  frame: count,
  reveal: z.boolean(),
  marks: z.array(
    z.object({ kind: z.enum(['pen', 'arrow', 'spotlight']), points: z.array(z.tuple([share, share])).min(1) }),
  ),
  question: questionSchema.optional(),
});

const rises = (values: readonly number[], below: number): boolean =>
  values.every((value, index) => value > (values[index - 1] ?? -1) && value < below);

function fitsItsFrames(clip: Clip): boolean {
  const { edges, pauses, strip, heat, document } = clip;
  const lists = [pauses.map(({ frame }) => frame), strip, heat?.maps.map(({ frame }) => frame) ?? []];
  return (
    edges.every((time, index) => time >= (edges[index - 1] ?? 0)) &&
    lists.every((frames) => rises(frames, framesOf(clip))) &&
    Object.values(document.lanes).every((runs) => runs.every(({ end }) => end <= framesOf(clip)))
  );
}

/** In a lesson's text, a medium is its name in `media`. */
export function lessonSchema(media: ReadonlyMap<string, File>): z.ZodType<Lesson> {
  const file = z
    .string()
    .refine((name) => media.has(name), 'a clip, picture or sound is missing')
    .transform((name) => media.get(name) as File);
  const clip = z
    .object({
      id: z.string(),
      title,
      notes: z.string().max(LIMITS.notes),
      overlays: z.array(z.enum(OVERLAY_NAMES)),
      practice: z.boolean(),
      pauses: z.array(pauseSchema),
      video: file,
      poster: file,
      width: side,
      height: side,
      edges: z
        .array(z.number().max(LIMITS.seconds))
        .min(2)
        .max(LIMITS.frames + 1),
      blurred: z.array(z.object({ start: count, end: count })),
      strip: z.array(count).min(1),
      rimless: z.boolean(),
      document: documentSchema,
      phaseAfter: z.string().optional(),
      heat: z
        .object({
          file,
          size: z.int().min(1).max(64),
          tools: z.array(z.string()).min(1),
          maps: z.array(z.object({ frame: count, area })),
        })
        .refine(
          ({ file, size, tools, maps }) => file.size === size ** 2 * tools.length * maps.length,
          'its heat maps are not of their stated size',
        )
        .optional(),
      narration: z.object({ file, seconds: z.number().min(0).max(LIMITS.seconds) }).optional(),
      origin: z
        .object({ caseId: z.string(), recording: z.string(), set: z.string(), start: count, masks: z.array(area) })
        .optional(),
    })
    .refine(fitsItsFrames, 'its times, pause points or labels are out of order, or run past its last frame');
  return z.object({
    title,
    clips: z
      .array(clip)
      .max(LIMITS.clips)
      .refine((clips) => new Set(clips.map(({ id }) => id)).size === clips.length, 'two clips have one id'),
  });
}
