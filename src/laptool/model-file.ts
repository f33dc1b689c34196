import { z } from 'zod';
import { readSafetensors, type StoredTensor, writeSafetensors } from '../tensor/safetensors';
import { BACKBONES, type BackboneName, MAP_STRIDE } from './backbones';
import type { WeightSource } from './backbones/layers';

export const MODEL_FORMAT = 1;
const MAX_MODEL_BYTES = 500_000_000;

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
    tools: z.array(z.string().min(1)).min(1).max(64),
    /** The combinations of tools, by index, that FC2 chooses among. */
    superclasses: z.array(z.array(z.int().nonnegative())).min(1),
  })
  .refine(({ tools }) => new Set(tools).size === tools.length, 'a tool is listed twice')
  .refine(
    ({ tools, superclasses }) => superclasses.flat().every((tool) => tool < tools.length),
    'a superclass has an unlisted tool',
  );

export type ModelDescription = z.infer<typeof descriptionSchema>;

export interface ModelFile {
  description: ModelDescription;
  tensors: Map<string, StoredTensor>;
}

export async function readModel(file: Blob): Promise<ModelFile> {
  if (file.size > MAX_MODEL_BYTES) throw new Error(`It is over the limit of ${MAX_MODEL_BYTES / 1e6} MB.`);
  const { tensors, metadata } = readSafetensors(await file.arrayBuffer());
  if (!metadata.trocar) throw new Error('It holds weights, but no description of a Trocar model.');
  const parsed = descriptionSchema.safeParse(JSON.parse(metadata.trocar));
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw new Error(`Its description is not usable: ${[issue?.message, ...(issue?.path ?? [])].join(', at ')}.`);
  }
  for (const [name, { values }] of tensors) {
    if (!Number.isFinite(values.reduce((sum, value) => sum + value, 0)))
      throw new Error(`Its weight ${name} is damaged.`);
  }
  return { description: parsed.data, tensors };
}

export function writeModel({ description, tensors }: ModelFile): Blob {
  return writeSafetensors({ tensors, metadata: { trocar: JSON.stringify(description) } });
}

export function weightsOf(tensors: ReadonlyMap<string, StoredTensor>, prefix = ''): WeightSource {
  return (name) => {
    const tensor = tensors.get(prefix + name);
    if (!tensor) throw new Error(`It lacks the weight ${prefix}${name}.`);
    return tensor;
  };
}
