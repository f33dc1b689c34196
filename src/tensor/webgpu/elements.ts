/** Formulas and sums: one pass along the elements. */
import type * as tf from '@tensorflow/tfjs';
import { at } from '../../case/arrays';
import { dealt, type FormulaCall } from '../formula';
import type { Inputs } from '../kernel-set';
import type { Summing } from '../sums';
import { runShader, type Shader, withAlgebra } from './program';

/** A dispatch for each output, since tfjs binds one. */
export function formula(given: Inputs, { formula, numbers, rows, width, outputShapes }: FormulaCall): tf.TensorInfo[] {
  const outputWidth = width % 4 === 0 ? 4 : 1;
  const names = formula.inputs.map((_, index) => `in${index}`);
  const placeOf = (part: number, parts: number): string => `(row * ${parts} + ${part}) * uniforms.width + column`;
  const finish = (output: number): string =>
    `let row = index / uniforms.width; let column = index % uniforms.width;
    ${withAlgebra(outputWidth, (o) => {
      const parts = formula.inputs.flatMap((count, index) =>
        Array.from({ length: count }, (_, part) => `in${index}[${placeOf(part, count)}]`),
      );
      const spread = numbers.map((_, index) => `${outputWidth === 4 ? 'vec4f' : 'f32'}(uniforms.number${index})`);
      const results = at(dealt(formula.compute(o, ...parts, ...spread), formula.outputs), output);
      return results.map((value, part) => `result[${placeOf(part, results.length)}] = ${value};`).join('\n');
    })}`;
  return outputShapes.map((outputShape, output) =>
    runShader(
      {
        key: `${formula.name} ${output} ${outputWidth}`,
        inputs: Object.fromEntries(names.map((name) => [name, outputWidth])),
        outputShape,
        outputWidth,
        threads: (rows * width) / outputWidth,
        sizes: { width: width / outputWidth },
        numbers: Object.fromEntries(numbers.map((number, index) => [`number${index}`, number])),
        code: () => ({ finish: finish(output) }),
      },
      Object.fromEntries(names.map((name, index) => [name, given[index]])),
    ),
  );
}

export function sumShader({ outer, count, inner, scale, shape }: Summing, lanes: number): Shader {
  const width = inner % 4 === 0 ? 4 : 1;
  return {
    key: `sum ${width}`,
    inputs: { x: width },
    outputShape: shape,
    outputWidth: width,
    threads: (outer * inner) / width,
    sizes: { count, inner: inner / width },
    numbers: { scale },
    lanes,
    code: () => ({
      sums: ['sum'],
      add: `
        let first = index / uniforms.inner * uniforms.count * uniforms.inner + index % uniforms.inner;
        for (var row = lane; row < uniforms.count; row += ${lanes}) { sum += x[first + row * uniforms.inner]; }`,
      finish: 'result[index] = sum * uniforms.scale;',
    }),
  };
}
