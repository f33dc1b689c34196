import { type Fused, isPointwise } from '../convolution';
import { unroll } from '../unroll';
import { epilogue, fusedShader } from './epilogue';
import type { Shader } from './program';

/**
 * Each thread keeps `pixels` × `vectors` × 4 sums in registers, so every value it loads is used several times. `lanes`
 * share out the input channels, which keeps a GPU busy when there are few pixels. Output channels come in fours.
 */
export function convolutionShader(call: Fused, pixels: number, wanted: number, lanes = 1): Shader {
  const { batchSize, inHeight, inWidth, inChannels, outHeight, outWidth, outChannels, padInfo } = call.geometry;
  const { filterHeight, filterWidth, strideHeight, strideWidth } = call.geometry;
  const outVectors = outChannels / 4;
  const vectors = outVectors % wanted === 0 ? wanted : outVectors % 2 === 0 ? 2 : 1;
  const groups = outVectors / vectors;
  const inputWidth = inChannels % 4 === 0 ? 4 : 1;
  const inSteps = inChannels / inputWidth;
  const allPixels = batchSize * outHeight * outWidth;
  const pointwise = isPointwise(call.geometry);
  const eachPixel = (line: (p: number) => string): string => unroll(pixels, line);
  const eachVector = (line: (v: number) => string): string => unroll(vectors, line);
  const weights = (v: number): string =>
    inputWidth === 4 ? `mat4x4f(${unroll(4, (row) => `w[weight + ${row * outVectors + v}],`)})` : `w[weight + ${v}]`;

  const corner = (p: number): string => `
    let image${p} = (pixel${p} / ${outHeight * outWidth}) * ${inHeight};
    let top${p} = (pixel${p} / ${outWidth} % ${outHeight}) * ${strideHeight} - ${padInfo.top};
    let left${p} = (pixel${p} % ${outWidth}) * ${strideWidth} - ${padInfo.left};`;
  const tap = (p: number): string => `
    let row${p} = clamp(top${p} + dy, 0, ${inHeight - 1});
    let column${p} = clamp(left${p} + dx, 0, ${inWidth - 1});
    let inside${p} = f32(row${p} == top${p} + dy && column${p} == left${p} + dx);
    let source${p} = ((image${p} + row${p}) * ${inWidth} + column${p}) * ${inSteps};`;
  const alongChannels = (firstWeight: string): string => `
    for (var c = lane; c < ${inSteps}; c += ${lanes}) {
      let weight = (${firstWeight} + c) * ${inputWidth * outVectors} + channel;
      ${eachVector((v) => `let weights${v} = ${weights(v)};`)}
      ${eachPixel(
        (p) => `
        let input${p} = ${pointwise ? `x[pixel${p} * ${inSteps} + c]` : `x[source${p} + c] * inside${p}`};
        ${eachVector((v) => `sum${p}_${v} += weights${v} * input${p};`)}`,
      )}
    }`;
  const alongTaps = (): string => `
    ${eachPixel(corner)}
    for (var dy = 0; dy < ${filterHeight}; dy++) {
      for (var dx = 0; dx < ${filterWidth}; dx++) {
        ${eachPixel(tap)}
        ${alongChannels(`(dy * ${filterWidth} + dx) * ${inSteps}`)}
      }
    }`;

  const code: Shader['code'] = () => ({
    sums: eachPixel((p) => eachVector((v) => `sum${p}_${v}`)).split('\n'),
    add: `
      let channel = (index % ${groups}) * ${vectors};
      let first = (index / ${groups}) * ${pixels};
      ${eachPixel((p) => `let pixel${p} = min(first + ${p}, ${allPixels - 1});`)}
      ${pointwise ? alongChannels('0') : alongTaps()}`,
    // Pixels past the end repeat the last.
    finish: eachPixel((p) =>
      eachVector((v) => epilogue(call, `sum${p}_${v}`, `channel + ${v}`, `pixel${p} * ${outVectors} + channel + ${v}`)),
    ),
  });
  const threads = Math.ceil(allPixels / pixels) * groups;
  return { ...fusedShader(`convolution ${pixels} ${vectors}`, call, inputWidth), threads, lanes, code };
}
