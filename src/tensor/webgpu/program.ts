import type { WebGPUProgram } from '@tensorflow/tfjs-backend-webgpu';

/** A shader with its sizes written in, so that loops unroll and indices fold. Widths are floats in an array element. */
export interface Shader {
  /** The kernel's inputs that it reads, by name. */
  inputs: Record<string, 1 | 4>;
  outputShape: number[];
  outputWidth: 1 | 4;
  threads: number;
  /** The body of `main(index)`, which writes to `result`. */
  body(): string;
}

const WORKGROUP = 64;

/** Lines of WGSL for 0 … count − 1. */
export function unroll(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => line(index)).join('\n');
}

export function programOf(key: string, shader: Shader): WebGPUProgram {
  return {
    shaderKey: key,
    outputShape: shader.outputShape,
    // "filter" is a reserved word in WGSL.
    variableNames: Object.keys(shader.inputs).map((name) => (name === 'filter' ? 'w' : name)),
    variableComponents: Object.values(shader.inputs),
    outputComponent: shader.outputWidth,
    workgroupSize: [WORKGROUP, 1, 1],
    dispatchLayout: { x: [...shader.outputShape.keys()] },
    dispatch: [Math.ceil(shader.threads / WORKGROUP), 1, 1],
    getUserCode: () => `
      fn main(index: i32) {
        // tfjs binds its uniforms whether or not the shader has a use for them.
        _ = uniforms.NAN;
        if (index >= ${shader.threads}) { return; }
        ${shader.body()}
      }`,
  };
}
