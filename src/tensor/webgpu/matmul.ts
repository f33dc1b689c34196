import type { Product } from '../products';
import { unroll } from '../unroll';
import type { Shader } from './program';

/** Each thread makes `high` × `wide` results. Sizes are not written in: a batch of graphs has new ones at every step. */
export function matMulShader(call: Product, high: number, wide: number, lanes = 1): Shader {
  const { inputs, rows, inner, columns, transposeA, transposeB } = call;
  const eachSum = (line: (r: number, c: number) => string): string =>
    unroll(high, (r) => unroll(wide, (c) => line(r, c)));
  const across = Math.ceil(columns / wide);
  return {
    key: `product ${high} ${wide} ${transposeA} ${transposeB} ${!inputs.bias}`,
    inputs: { a: 1, b: 1, ...(inputs.bias && { bias: 1 }) },
    outputShape: [rows, columns],
    outputWidth: 1,
    threads: Math.ceil(rows / high) * across,
    sizes: { rows, inner, columns, across },
    lanes,
    code: () => ({
      sums: eachSum((r, c) => `sum${r}_${c}`).split('\n'),
      // Rows and columns past the end repeat the last.
      add: `
        let rows = uniforms.rows; let inner = uniforms.inner; let columns = uniforms.columns;
        ${unroll(high, (r) => `let row${r} = min(index / uniforms.across * ${high} + ${r}, rows - 1);`)}
        ${unroll(wide, (c) => `let column${c} = min(index % uniforms.across * ${wide} + ${c}, columns - 1);`)}
        for (var k = lane; k < inner; k += ${lanes}) {
          ${unroll(high, (r) => `let a${r} = a[${transposeA ? `k * rows + row${r}` : `row${r} * inner + k`}];`)}
          ${unroll(wide, (c) => `let b${c} = b[${transposeB ? `column${c} * inner + k` : `k * columns + column${c}`}];`)}
          ${eachSum((r, c) => `sum${r}_${c} += a${r} * b${c};`)}
        }`,
      finish: eachSum(
        (r, c) => `result[row${r} * columns + column${c}] = sum${r}_${c}${inputs.bias ? ` + bias[column${c}]` : ''};`,
      ),
    }),
  };
}
