/** A model file: safetensors, with a description as JSON under one key of its metadata. */
import type { z } from 'zod';
import { messageOf } from '../case/errors';
import { readSafetensors, type StoredTensor, writeSafetensors } from './safetensors';

const MAX_MODEL_BYTES = 500_000_000;

export interface Described<Description> {
  description: Description;
  tensors: Map<string, StoredTensor>;
}

export async function readDescribed<Description>(
  file: Blob,
  key: string,
  schema: z.ZodType<Description>,
): Promise<Described<Description>> {
  if (file.size > MAX_MODEL_BYTES) throw new Error(`It is over the limit of ${MAX_MODEL_BYTES / 1e6} MB.`);
  const { tensors, metadata } = readSafetensors(await file.arrayBuffer());
  const text = metadata[key];
  if (!text) {
    const other = metadata.trocar ? 'tools' : metadata.protoflow && 'phases';
    throw new Error(other ? `It is a model of ${other}.` : 'It holds weights, but no description of a Trocar model.');
  }
  const parsed = schema.safeParse(JSON.parse(text));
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

export function writeDescribed({ description, tensors }: Described<unknown>, key: string): Blob {
  return writeSafetensors({ tensors, metadata: { [key]: JSON.stringify(description) } });
}

/** False for a file that cannot be read at all, too. */
export async function isDescribedAs(file: Blob, key: string): Promise<boolean> {
  try {
    return file.size <= MAX_MODEL_BYTES && key in readSafetensors(await file.arrayBuffer()).metadata;
  } catch {
    return false;
  }
}

export function unusable(file: File, cause: unknown): Error {
  return new Error(`${file.name} cannot be used as a model. ${messageOf(cause)}`, { cause });
}
