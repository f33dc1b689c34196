/** A model file: safetensors, with a description as JSON under one key of its metadata. */
import type { z } from 'zod';
import { messageOf } from '../case/errors';
import { readSafetensors, type StoredTensor, writeSafetensors } from './safetensors';

const MAX_MODEL_BYTES = 500_000_000;

export interface Described<Description> {
  description: Description;
  tensors: Map<string, StoredTensor>;
}

/** The weights' bits, added up as 32-bit integers. */
function checksumOf(tensors: Described<unknown>['tensors']): string {
  let sum = 0;
  for (const { values } of tensors.values()) {
    const words = new Int32Array(values.buffer, values.byteOffset, values.length);
    for (let index = 0; index < words.length; index++) sum = (sum + (words[index] as number)) | 0;
  }
  return `${sum >>> 0}`;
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
  for (const [name, { values }] of tensors)
    if (!values.every(Number.isFinite)) throw new Error(`Its weight ${name} is damaged.`);
  // Files from other programs have none.
  if (metadata.checksum && metadata.checksum !== checksumOf(tensors))
    throw new Error('Its weights are damaged. Copy it again.');
  return { description: parsed.data, tensors };
}

export function writeDescribed({ description, tensors }: Described<unknown>, key: string): Blob {
  return writeSafetensors({ tensors, metadata: { [key]: JSON.stringify(description), checksum: checksumOf(tensors) } });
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
