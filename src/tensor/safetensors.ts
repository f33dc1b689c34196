import * as tf from '@tensorflow/tfjs';
import { z } from 'zod';

export interface StoredTensor {
  shape: number[];
  values: Float32Array;
}

export interface TensorFile {
  tensors: Map<string, StoredTensor>;
  metadata: Record<string, string>;
}

const size = z.int().nonnegative();
const entrySchema = z.object({ dtype: z.string(), shape: z.array(size), data_offsets: z.tuple([size, size]) });
const headerSchema = z.object({ __metadata__: z.record(z.string(), z.string()).optional() }).catchall(entrySchema);
const MAX_HEADER_BYTES = 4_000_000;

function readHeader(bytes: ArrayBuffer): { header: z.infer<typeof headerSchema>; dataStart: number } {
  try {
    const length = z
      .int()
      .max(MAX_HEADER_BYTES)
      .parse(Number(new DataView(bytes).getBigUint64(0, true)));
    const text = new TextDecoder().decode(new Uint8Array(bytes, 8, length));
    return { header: headerSchema.parse(JSON.parse(text)), dataStart: 8 + length };
  } catch (cause) {
    throw new Error('It is not a safetensors file.', { cause });
  }
}

/** The 32-bit float tensors of a safetensors file. Integer ones, such as PyTorch's batch counters, are passed over. */
export function readSafetensors(bytes: ArrayBuffer): TensorFile {
  const { header, dataStart } = readHeader(bytes);
  const { __metadata__: metadata = {}, ...entries } = header;
  const tensors = new Map<string, StoredTensor>();
  for (const [
    name,
    {
      dtype,
      shape,
      data_offsets: [start, end],
    },
  ] of Object.entries(entries)) {
    if (dtype.startsWith('I')) continue;
    if (dtype !== 'F32') throw new Error(`Its weight ${name} is ${dtype}, and only F32 is read.`);
    if (dataStart + end > bytes.byteLength) throw new Error('It is cut off.');
    if (end - start !== 4 * tf.util.sizeFromShape(shape))
      throw new Error(`Its weight ${name} does not fill its shape.`);
    tensors.set(name, { shape, values: new Float32Array(bytes.slice(dataStart + start, dataStart + end)) });
  }
  return { tensors, metadata };
}

export function writeSafetensors({ tensors, metadata }: TensorFile): Blob {
  let offset = 0;
  const entries = [...tensors].map(([name, { shape, values }]) => {
    const start = offset;
    offset += values.byteLength;
    return [name, { dtype: 'F32', shape, data_offsets: [start, offset] }];
  });
  const header = new TextEncoder().encode(JSON.stringify({ __metadata__: metadata, ...Object.fromEntries(entries) }));
  const padding = ' '.repeat(-header.length & 7);
  const data = [...tensors.values()].map(({ values }) => values.slice());
  return new Blob([BigUint64Array.of(BigInt(header.length + padding.length)), header, padding, ...data]);
}
