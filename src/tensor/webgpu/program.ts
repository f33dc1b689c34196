import type * as tf from '@tensorflow/tfjs';
import type { WebGPUProgram } from '@tensorflow/tfjs-backend-webgpu';
import type { Activation } from '../activation';

export type Geometry = tf.backend_util.Conv2DInfo;

/** A convolution shader with its sizes written in, so that loops unroll and indices fold. */
export interface Shader {
  threads: number;
  /** Floats in each element of the input array. */
  inputWidth: 1 | 4;
  /** The body of `main(index)`. It reads `x`, `w` and `bias`, and writes `activate(…)` to `result`. */
  body(): string;
}

export const ACTIVATIONS: Partial<Record<Activation, string>> = {
  linear: 'value',
  relu: 'max(value, vec4f(0))',
  relu6: 'clamp(value, vec4f(0), vec4f(6))',
  hardswish: 'value * saturate(value / 6 + 0.5)',
};

const WORKGROUP = 64;

/** Lines of WGSL for 0 … count − 1. */
export function unroll(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => line(index)).join('\n');
}

export function programOf(key: string, shader: Shader, outputShape: number[], activation: string): WebGPUProgram {
  return {
    shaderKey: key,
    outputShape,
    variableNames: ['x', 'w', 'bias'],
    variableComponents: [shader.inputWidth, 4, 4],
    outputComponent: 4,
    workgroupSize: [WORKGROUP, 1, 1],
    dispatchLayout: { x: [0, 1, 2, 3] },
    dispatch: [Math.ceil(shader.threads / WORKGROUP), 1, 1],
    getUserCode: () => `
      fn activate(value: vec4f) -> vec4f { return ${activation}; }
      fn main(index: i32) {
        // tfjs binds its uniforms whether or not the shader has a use for them.
        _ = uniforms.NAN;
        if (index >= ${shader.threads}) { return; }
        ${shader.body()}
      }`,
  };
}
