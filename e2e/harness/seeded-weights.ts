import type { StoredTensor } from '../../src/tensor/safetensors';

/** Mirrors `seeded` in models/recipe/reference.py. */
export function seededWeights(shapes: Record<string, number[]>, prefix = ''): Map<string, StoredTensor> {
  const entries = Object.entries(shapes).map(([name, shape], number): [string, StoredTensor] => {
    const [outputs = 1, ...rest] = shape;
    const fanIn = rest.reduce((product, side) => product * side, 1);
    const isGain = /weight$|running_var$/.test(name);
    const values = new Float32Array(outputs * fanIn).map((_, index) => {
      const first = Math.imul(index, 2654435761) + number * 40503;
      const second = Math.imul(first ^ (first >>> 15), 2246822519);
      const even = ((second ^ (second >>> 13)) >>> 0) / 2 ** 32;
      if (shape.length > 1) return (2 * even - 1) * Math.sqrt(6 / fanIn);
      return isGain ? even / 2 + 0.75 : even / 5 - 0.1;
    });
    return [prefix + name, { shape, values }];
  });
  return new Map(entries);
}
