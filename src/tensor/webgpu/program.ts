import * as tf from '@tensorflow/tfjs';
import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import { type Algebra, BINARY } from '../formula';
import type { Inputs } from '../kernel-set';

/** A shader for `threads` pieces of work, each known by its `index`. Widths are floats in an array element. */
export interface Shader {
  /** Shaders with the same key have the same code. */
  key: string;
  /** The kernel's inputs that it reads, by name. */
  inputs: Record<string, 1 | 4>;
  outputShape: number[];
  outputWidth: 1 | 4;
  threads: number;
  /** Sizes that change too often to be written in, and floats. Both are read from `uniforms`. */
  sizes?: Record<string, number>;
  numbers?: Record<string, number>;
  /** How many threads share each piece of work, each as its own `lane`. */
  lanes?: number;
  /** `sums` start at zero. `add` runs in every lane, and `finish` once, with the totals, to write to `result`. */
  code(): { functions?: string; sums?: string[]; add?: string; finish: string };
}

export const gpu = (): WebGPUBackend => tf.backend() as WebGPUBackend;

function sourceOf({ code, lanes = 1, outputWidth }: Shader, pieces: number): string {
  const { functions = '', sums = [], add = '', finish } = code();
  const type = outputWidth === 4 ? 'vec4f' : 'f32';
  const eachSum = (line: (sum: string) => string): string => sums.map(line).join('\n');
  const start = eachSum((sum) => `var ${sum} = ${type}(0);`);
  if (lanes === 1) {
    return `${functions}
    fn main(index: i32) {
      if (index >= uniforms.threads) { return; }
      const lane = 0;
      ${start} ${add} ${finish}
    }`;
  }
  return `${functions}
    ${eachSum((sum) => `var<workgroup> all_${sum}: array<${type}, ${pieces * lanes}>;`)}
    fn main(thread: i32) {
      let lane = i32(localIndex) / ${pieces};
      let piece = thread / ${pieces * lanes} * ${pieces} + i32(localIndex) % ${pieces};
      let index = min(piece, uniforms.threads - 1);
      ${start} ${add}
      ${eachSum((sum) => `all_${sum}[localIndex] = ${sum};`)}
      workgroupBarrier();
      if (lane > 0 || piece > index) { return; }
      for (var other = 1u; other < ${lanes}; other++) {
        ${eachSum((sum) => `${sum} += all_${sum}[localIndex + other * ${pieces}];`)}
      }
      ${finish}
    }`;
}

export function runShader(shader: Shader, inputs: Inputs): tf.TensorInfo {
  const { key, outputShape, threads, lanes = 1 } = shader;
  const workgroup = lanes > 1 ? 128 : 64;
  const names = Object.keys(shader.inputs);
  const uniforms = [
    ...Object.entries({ threads, ...shader.sizes }).map(([name, value]) => ({ name, type: 'int32', data: [value] })),
    ...Object.entries(shader.numbers ?? {}).map(([name, value]) => ({ name, type: 'float32', data: [value] })),
  ];
  // Flat, so that tfjs does not compile the same code again for each rank.
  const flat = ({ dataId, dtype, shape }: tf.TensorInfo): tf.TensorInfo => ({
    dataId,
    dtype,
    shape: [tf.util.sizeFromShape(shape)],
  });
  const result = gpu().makeTensorInfo(outputShape, 'float32');
  gpu().runWebGPUProgram(
    {
      shaderKey: `${key} ${lanes}`,
      outputShape: flat(result).shape,
      // "filter" is a reserved word in WGSL.
      variableNames: names.map((name) => (name === 'filter' ? 'w' : name)),
      variableComponents: Object.values(shader.inputs),
      outputComponent: shader.outputWidth,
      uniforms: uniforms.map(({ name, type }) => `${name} : ${type === 'int32' ? 'i32' : 'f32'},`).join(''),
      workgroupSize: [workgroup, 1, 1],
      dispatchLayout: { x: [0] },
      dispatch: [Math.ceil((threads * lanes) / workgroup), 1, 1],
      getUserCode: () => sourceOf(shader, workgroup / lanes),
    },
    names.map((name) => flat(inputs[name] as tf.TensorInfo)),
    'float32',
    uniforms,
    flat(result),
  );
  return result;
}

const SIGNS = { add: '+', sub: '-', mul: '*', div: '/' };

/** Runs `write` with an algebra that prints each step as a `let`. Gives a block of those steps, and then its own code. */
export function withAlgebra(width: 1 | 4, write: (algebra: Algebra<string>) => string): string {
  const steps: string[] = [];
  const named = (value: string): string => `t${steps.push(`let t${steps.length} = ${value};`) - 1}`;
  const wide = (x: string | number): string => `${width === 4 ? 'vec4f' : 'f32'}(${x})`;
  const last = write({
    ...(Object.fromEntries(
      BINARY.map((name) => [name, (a: string, b: string | number) => named(`${a} ${SIGNS[name]} ${wide(b)}`)]),
    ) as Pick<Algebra<string>, (typeof BINARY)[number]>),
    sqrt: (x) => named(`sqrt(${x})`),
    // Bounded, since WGSL leaves an overflow's result open.
    sigmoid: (x) => named(`1 / (1 + exp(min(-${x}, ${wide(60)})))`),
    tanh: (x) => named(`tanh(clamp(${x}, ${wide(-15)}, ${wide(15)}))`),
    clamp: (x, low, high) =>
      named(high === Infinity ? `max(${x}, ${wide(low)})` : `clamp(${x}, ${wide(low)}, ${wide(high)})`),
    within: (x, low, high) => named(`${wide(`${x} > ${wide(low)}`)} * ${wide(`${x} < ${wide(high)}`)}`),
  });
  return `{ ${steps.join('\n')} ${last} }`;
}
