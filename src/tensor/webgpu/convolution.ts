import type { backend_util } from '@tensorflow/tfjs';
import { type Shader, unroll } from './program';

const PIXELS = 4;

/** Each thread keeps 4 pixels × 8 channels in registers, so every value it loads is used several times. */
export function convolutionShader(
  geometry: backend_util.Conv2DInfo,
  activate: (sum: string) => string,
): Shader | undefined {
  const { batchSize, inHeight, inWidth, inChannels, outHeight, outWidth, outChannels, padInfo } = geometry;
  const { filterHeight, filterWidth, strideHeight, strideWidth } = geometry;
  if (outChannels % 4 !== 0) return undefined;
  const outVectors = outChannels / 4;
  const vectors = outVectors % 2 === 0 ? 2 : 1;
  const groups = outVectors / vectors;
  const inputWidth = inChannels % 4 === 0 ? 4 : 1;
  const inSteps = inChannels / inputWidth;
  const pixels = batchSize * outHeight * outWidth;
  const padded = padInfo.top + padInfo.bottom + padInfo.left + padInfo.right > 0;
  const eachPixel = (line: (p: number) => string): string => unroll(PIXELS, line);
  const eachVector = (line: (v: number) => string): string => unroll(vectors, line);
  const weights = (v: number): string =>
    inputWidth === 4 ? `mat4x4f(${unroll(4, (row) => `w[weight + ${row * outVectors + v}],`)})` : `w[weight + ${v}]`;

  const body = (): string => `
    let channel = (index % ${groups}) * ${vectors};
    let first = (index / ${groups}) * ${PIXELS};
    ${eachPixel(
      (p) => `
      let pixel${p} = min(first + ${p}, ${pixels - 1});
      let image${p} = (pixel${p} / ${outHeight * outWidth}) * ${inHeight};
      let top${p} = (pixel${p} / ${outWidth} % ${outHeight}) * ${strideHeight} - ${padInfo.top};
      let left${p} = (pixel${p} % ${outWidth}) * ${strideWidth} - ${padInfo.left};
      ${eachVector((v) => `var sum${p}_${v} = bias[channel + ${v}];`)}`,
    )}
    var weight = channel;
    for (var dy = 0; dy < ${filterHeight}; dy++) {
      for (var dx = 0; dx < ${filterWidth}; dx++) {
        ${eachPixel(
          (p) => `
          let row${p} = clamp(top${p} + dy, 0, ${inHeight - 1});
          let column${p} = clamp(left${p} + dx, 0, ${inWidth - 1});
          let inside${p} = f32(row${p} == top${p} + dy && column${p} == left${p} + dx);
          let source${p} = ((image${p} + row${p}) * ${inWidth} + column${p}) * ${inSteps};`,
        )}
        for (var c = 0; c < ${inSteps}; c++) {
          ${eachVector((v) => `let weights${v} = ${weights(v)};`)}
          ${eachPixel(
            (p) => `
            let input${p} = x[source${p} + c]${padded ? ` * inside${p}` : ''};
            ${eachVector((v) => `sum${p}_${v} += weights${v} * input${p};`)}`,
          )}
          weight += ${inputWidth * outVectors};
        }
      }
    }
    ${eachPixel(
      (p) => `
      if (first + ${p} < ${pixels}) {
        ${eachVector((v) => `result[pixel${p} * ${outVectors} + channel + ${v}] = ${activate(`sum${p}_${v}`)};`)}
      }`,
    )}`;
  return {
    threads: Math.ceil(pixels / PIXELS) * groups,
    inputs: { x: inputWidth, filter: 4, bias: 4 },
    outputShape: geometry.outShape,
    outputWidth: 4,
    body,
  };
}
