import * as tf from '@tensorflow/tfjs';
import type { StoredTensor } from './safetensors';

export type Tensors = ReadonlyMap<string, StoredTensor>;

// By rank: PyTorch's [out, in] and [out, in, height, width] become [in, out] and [height, width, in, out].
const FROM_FILE: Record<number, number[]> = { 2: [1, 0], 4: [2, 3, 1, 0] };
const TO_FILE: Record<number, number[]> = { 2: [1, 0], 4: [3, 2, 0, 1] };

export function named(tensors: Tensors, name: string): StoredTensor {
  const tensor = tensors.get(name);
  if (!tensor) throw new Error(`It lacks the weight ${name}.`);
  return tensor;
}

export function withPrefix(tensors: Tensors, ...prefixes: string[]): Map<string, StoredTensor> {
  return new Map([...tensors].filter(([name]) => prefixes.some((prefix) => name.startsWith(prefix))));
}

export function loadTensor<Loaded extends tf.Tensor>({ values, shape }: StoredTensor): Loaded {
  return tf.tidy(() => tf.tensor(values, shape).transpose(FROM_FILE[shape.length])) as Loaded;
}

export async function storeTensor(tensor: tf.Tensor): Promise<StoredTensor> {
  const turned = tensor.transpose(TO_FILE[tensor.rank]);
  return { shape: turned.shape, values: await turned.data<'float32'>().finally(() => turned.dispose()) };
}

/** A file's weights by their PyTorch names, in tfjs's layout. A network built on them serves inference or training. */
export class Weights {
  readonly variables = new Map<string, tf.Variable>();

  constructor(
    private readonly tensors: Tensors,
    readonly trainable = false,
  ) {}

  has(name: string): boolean {
    return this.tensors.has(name);
  }

  /** A variable if training, and otherwise a tensor that belongs to the caller's scope. */
  get<Loaded extends tf.Tensor>(name: string): Loaded {
    if (!this.trainable) return this.fixed(name);
    const variable = this.variables.get(name) ?? tf.tidy(() => tf.variable(this.fixed(name)));
    this.variables.set(name, variable);
    return variable as tf.Tensor as Loaded;
  }

  fixed<Loaded extends tf.Tensor>(name: string): Loaded {
    return loadTensor(named(this.tensors, name));
  }

  /** The variables as they are now, in the file's layout. */
  async learned(): Promise<Map<string, StoredTensor>> {
    const entries = [...this.variables].map(async ([name, variable]) => [name, await storeTensor(variable)] as const);
    return new Map(await Promise.all(entries));
  }

  dispose(): void {
    tf.dispose([...this.variables.values()]);
  }
}
