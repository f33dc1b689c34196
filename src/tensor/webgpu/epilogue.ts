import { ACTIVATIONS, type Fused } from '../convolution';
import { type Shader, withAlgebra } from './program';

/** What a convolution's shader and a depthwise one have in common. Their sizes are written in, so that indices fold. */
export function fusedShader(
  name: string,
  { inputs, geometry, activation }: Fused,
  inputWidth: 1 | 4,
): Pick<Shader, 'key' | 'inputs' | 'outputShape' | 'outputWidth'> {
  const { inShape, filterShape, outShape, strideHeight, strideWidth, padInfo } = geometry;
  const sizes = [inShape, filterShape, outShape, strideHeight, strideWidth, padInfo.top, padInfo.left];
  return {
    key: `${name} ${sizes} ${activation}${inputs.residual ? ' residual' : ''}`,
    inputs: { x: inputWidth, filter: 4, bias: 4, ...(inputs.residual && { residual: 4 }) },
    outputShape: outShape,
    outputWidth: 4,
  };
}

/** Writes `sum` to `place`, with its channel's bias, the activation and the residual. */
export function epilogue({ inputs, activation }: Fused, sum: string, channel: string, place: string): string {
  return withAlgebra(4, (o) => {
    const value = ACTIVATIONS[activation](o, o.add(sum, `bias[${channel}]`));
    return `result[${place}] = ${inputs.residual ? o.add(value, `residual[${place}]`) : value};`;
  });
}
