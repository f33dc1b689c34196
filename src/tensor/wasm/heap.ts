/** tfjs's wasm heap, on which our kernels work in place. Addresses are in bytes. */
import * as tf from '@tensorflow/tfjs';
import type { BackendWasm } from '@tensorflow/tfjs-backend-wasm';

// Kernels write whole vectors, and so a little past the end.
const SLACK = 32;

const backend = (): BackendWasm => tf.backend() as BackendWasm;

type Emscripten = { asm: { memory: WebAssembly.Memory }; _malloc(bytes: number): number; _free(address: number): void };

const heap = (owner = backend()): Emscripten => owner.wasm as unknown as Emscripten;

export const memory = (): WebAssembly.Memory => heap().asm.memory;

export const addressOf = (tensor?: tf.TensorInfo): number => (tensor ? backend().getMemoryOffset(tensor.dataId) : 0);

function allocate(floats: number): number {
  const address = heap()._malloc(4 * floats + SLACK) >>> 0;
  if (address === 0) throw new RangeError('WebAssembly is out of memory.');
  return address;
}

/** A new tensor, which `fill` writes. */
export function output(shape: number[], fill?: (address: number) => void): tf.TensorInfo {
  const result = backend().makeOutput(shape, 'float32', allocate(tf.util.sizeFromShape(shape)));
  fill?.(addressOf(result));
  return result;
}

export function clear(address: number, floats: number): void {
  new Float32Array(memory().buffer, address, floats).fill(0);
}

export function withScratch<Result>(floats: number, use: (address: number) => Result): Result {
  const address = allocate(floats);
  try {
    return use(address);
  } finally {
    heap()._free(address);
  }
}

/** Lends `use` the addresses of these arrays, copied to the heap. */
export function withCopies<Result>(arrays: readonly ArrayBufferView[], use: (addresses: number[]) => Result): Result {
  const floats = arrays.reduce((sum, { byteLength }) => sum + Math.ceil(byteLength / 4), 0);
  return withScratch(floats, (start) => {
    let next = start;
    const addresses = arrays.map(({ buffer, byteOffset, byteLength }) => {
      const address = next;
      new Uint8Array(memory().buffer).set(new Uint8Array(buffer, byteOffset, byteLength), address);
      next += 4 * Math.ceil(byteLength / 4);
      return address;
    });
    return use(addresses);
  });
}

const copies = new WeakMap<object, Map<string, number>>();
const watched = new WeakSet<BackendWasm>();

/** A rearranged copy of a tensor, made once and freed with it. */
export function copyOf({ dataId }: tf.TensorInfo, name: string, floats: number, fill: (to: number) => void): number {
  const owner = backend();
  if (!watched.has(owner)) {
    watched.add(owner);
    const dispose = owner.disposeData.bind(owner);
    owner.disposeData = (id, force) => {
      if (!dispose(id, force)) return false;
      for (const address of copies.get(id)?.values() ?? []) heap(owner)._free(address);
      copies.delete(id);
      return true;
    };
  }
  const known = copies.get(dataId) ?? new Map<string, number>();
  copies.set(dataId, known);
  let address = known.get(name);
  if (address === undefined) {
    address = allocate(floats);
    known.set(name, address);
    fill(address);
  }
  return address;
}
