import { z } from 'zod';
import { MAX_LABELS } from '../case/vocabulary';
import { type Described, isDescribedAs, readDescribed, writeDescribed } from '../tensor/described';
import { chapteringSchema } from './chapters';
import { inputsSchema, namingSchema, PER_PHASE } from './inputs';

const KEY = 'protoflow';
export const PHASE_FORMAT = 1;

const place = z.int().nonnegative();

/** The graph that a prototype stands for: the commonest frame in the window of its nearest training example. */
const exampleSchema = z
  .object({
    nodes: z.array(z.object({ label: z.string() })),
    edges: z.array(z.object({ from: place, verb: z.string(), to: place })),
    credit: z.string(),
    second: place,
  })
  .refine(
    ({ nodes, edges }) => edges.every(({ from, to }) => Math.max(from, to) < nodes.length),
    'an edge has no node',
  );

/** By `partsOf`'s keys, the share of some training seconds that hold each object and relation. */
const sharesSchema = z.record(z.string(), z.number().min(0).max(1));
const limitsSchema = z.object({ outlier: z.number(), distance: z.number() });

const descriptionSchema = z
  .object({
    format: z.literal(PHASE_FORMAT, 'it comes from another version of Trocar'),
    title: z.string(),
    inputs: inputsSchema,
    phases: z
      .array(namingSchema.extend({ shares: sharesSchema }))
      .min(1)
      .max(MAX_LABELS),
    prototypes: z.array(
      z.object({
        name: z.string(),
        examples: z.object({ drawn: exampleSchema.optional(), tools: exampleSchema.optional() }),
        shares: sharesSchema,
        /** The usual distance from one of its seconds' nodes to the nearest of its own. */
        spread: z.number().positive(),
      }),
    ),
    shares: sharesSchema,
    chaptering: chapteringSchema,
    /** What counts as unusual, in each kind of graph. */
    limits: z.object({ drawn: limitsSchema, tools: limitsSchema }),
    /** A distance from its own phase that few training seconds exceed, for scaling what is drawn. */
    far: z.number().positive(),
    /** The phase of each point of the map. The prototypes are its first. */
    mapPhases: z.array(place),
  })
  .refine(
    ({ phases, prototypes, chaptering: { changes }, mapPhases }) =>
      prototypes.length === PER_PHASE * phases.length &&
      [changes, ...changes].every(({ length }) => length === phases.length) &&
      mapPhases.length >= prototypes.length &&
      mapPhases.every((phase) => phase < phases.length),
    'its lists do not fit its phases',
  );

export type PhaseDescription = z.infer<typeof descriptionSchema>;
export type PhaseModel = Described<PhaseDescription>;
export type Example = z.infer<typeof exampleSchema>;
export type Shares = z.infer<typeof sharesSchema>;
export type Limits = PhaseDescription['limits'];
export type GraphKind = keyof Limits;

export const readPhaseModel = (file: Blob): Promise<PhaseModel> => readDescribed(file, KEY, descriptionSchema);
export const writePhaseModel = (model: PhaseModel): Blob => writeDescribed(model, KEY);
export const isPhaseModel = (file: Blob): Promise<boolean> => isDescribedAs(file, KEY);
