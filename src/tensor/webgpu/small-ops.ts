import type { Shader } from './program';

// tfjs's kernels for these share out the work within a workgroup, which pays only at sizes well above one frame's.
const SMALL_PRODUCT = 4_000_000;

/** A thread for each element of a small product of two matrices. */
export function matMulShader(a: number[], b: number[], transposeA: boolean, transposeB: boolean): Shader | undefined {
  const [rows = 0, inner = 0] = transposeA ? a.toReversed() : a;
  const [, columns = 0] = transposeB ? b.toReversed() : b;
  if (a.length !== 2 || b.length !== 2 || inner === 0 || rows * inner * columns > SMALL_PRODUCT) return undefined;
  return {
    inputs: { a: 1, b: 1 },
    outputShape: [rows, columns],
    outputWidth: 1,
    threads: rows * columns,
    body: () => `
      let row = index / ${columns};
      let column = index % ${columns};
      var sum = 0.0;
      for (var k = 0; k < ${inner}; k++) {
        sum += a[${transposeA ? `k * ${rows} + row` : `row * ${inner} + k`}]
          * b[${transposeB ? `column * ${inner} + k` : `k * ${columns} + column`}];
      }
      result[index] = sum;`,
  };
}

/** Global average pooling in one dispatch, with no transpose. */
export function channelMeansShader([pictures = 0, height = 0, width = 0, channels = 0]: number[]): Shader | undefined {
  if (channels % 4 !== 0) return undefined;
  const [vectors, positions] = [channels / 4, height * width];
  return {
    inputs: { x: 4 },
    outputShape: [pictures, 1, 1, channels],
    outputWidth: 4,
    threads: pictures * vectors,
    body: () => `
      let first = (index / ${vectors}) * ${positions * vectors} + index % ${vectors};
      var sum = vec4f(0);
      for (var position = 0; position < ${positions}; position++) { sum += x[first + position * ${vectors}]; }
      result[index] = sum / ${positions};`,
  };
}
