import { z } from 'zod';
import { type Described, readDescribed, writeDescribed } from '../tensor/described';
import { type Tensors, withPrefix } from '../tensor/weights';
import { fingerprint } from '../video/fingerprint';
import { BACKBONES, type BackboneName, MAP_STRIDE } from './backbones';
import { BACKBONE } from './backbones/layers';
import { MAX_TOOLS } from './limits';

export const MODEL_FORMAT = 1;

const rgb = (channel: z.ZodNumber): z.ZodTuple<[z.ZodNumber, z.ZodNumber, z.ZodNumber], null> =>
  z.tuple([channel, channel, channel]);

const descriptionSchema = z
  .object({
    format: z.literal(MODEL_FORMAT, 'it comes from another version of Trocar'),
    title: z.string(),
    backbone: z.enum(Object.keys(BACKBONES) as BackboneName[]),
    input: z.object({
      size: z.int().positive().max(1024).multipleOf(MAP_STRIDE),
      mean: rgb(z.number()),
      deviation: rgb(z.number().positive()),
    }),
    tools: z.array(z.string().min(1)).min(1).max(MAX_TOOLS),
    /** The combinations of tools, by index, that it was trained on, and FC2 chooses among. */
    superclasses: z.array(z.array(z.int().nonnegative())).min(1),
  })
  .refine(({ tools }) => new Set(tools).size === tools.length, 'a tool is listed twice')
  .refine(
    ({ tools, superclasses }) => superclasses.flat().every((tool) => tool < tools.length),
    'a superclass has an unlisted tool',
  );

export type ModelDescription = z.infer<typeof descriptionSchema>;

export type ModelFile = Described<ModelDescription>;

export function readModel(file: Blob): Promise<ModelFile> {
  return readDescribed(file, 'trocar', descriptionSchema);
}

export const writeModel = (model: ModelFile): Blob => writeDescribed(model, 'trocar');

export function withTensors({ description, tensors }: ModelFile, changed: Tensors): ModelFile {
  return { description, tensors: new Map([...tensors, ...changed]) };
}

/** What the page knows of a model. */
export interface ModelFacts {
  title: string;
  backbone: string;
  tools: string[];
  /** The same for models whose CNNs give the same features. */
  cnnMark: string;
}

export async function factsOf({ description, tensors }: ModelFile): Promise<ModelFacts> {
  const { title, backbone, tools, input } = description;
  // Training changes every layer, so the small ones speak for the rest.
  const small = [...withPrefix(tensors, BACKBONE)].filter(([, { values }]) => values.length < 1000);
  const weights = small.sort(([a], [b]) => (a < b ? -1 : 1)).map(([, { values }]) => values.slice());
  const cnnMark = await fingerprint([new Blob([JSON.stringify(input), ...weights])]);
  return { title, backbone: BACKBONES[backbone].title, tools, cnnMark };
}
