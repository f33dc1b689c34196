import type { backend_util } from '@tensorflow/tfjs';
import { type Shader, unroll } from './program';

const PIXELS = 4;

/** Each thread makes 4 neighbouring pixels × 4 channels, and loads the inputs that they share once. */
export function depthwiseShader(
  geometry: backend_util.Conv2DInfo,
  activate: (sum: string) => string,
): Shader | undefined {
  const { batchSize, inHeight, inWidth, inChannels, outHeight, outWidth, outChannels, padInfo } = geometry;
  const { filterHeight, filterWidth, strideHeight, strideWidth } = geometry;
  if (outChannels !== inChannels || inChannels % 4 !== 0) return undefined;
  const vectors = inChannels / 4;
  const tiles = Math.ceil(outWidth / PIXELS);
  const span = (PIXELS - 1) * strideWidth + filterWidth;

  const body = (): string => `
    let channel = index % ${vectors};
    let first = (index / ${vectors} % ${tiles}) * ${PIXELS};
    let outRow = index / ${vectors * tiles};
    let top = (outRow % ${outHeight}) * ${strideHeight} - ${padInfo.top};
    let left = first * ${strideWidth} - ${padInfo.left};
    ${unroll(PIXELS, (p) => `var sum${p} = bias[channel];`)}
    for (var dy = max(0, -top); dy < min(${filterHeight}, ${inHeight} - top); dy++) {
      let row = ((outRow / ${outHeight}) * ${inHeight} + top + dy) * ${inWidth};
      ${unroll(
        span,
        (i) => `
        let column${i} = clamp(left + ${i}, 0, ${inWidth - 1});
        let input${i} = x[(row + column${i}) * ${vectors} + channel] * f32(column${i} == left + ${i});`,
      )}
      ${unroll(
        filterWidth,
        (dx) => `
        let weight${dx} = w[(dy * ${filterWidth} + ${dx}) * ${vectors} + channel];
        ${unroll(PIXELS, (p) => `sum${p} += weight${dx} * input${p * strideWidth + dx};`)}`,
      )}
    }
    ${unroll(
      PIXELS,
      (p) => `
      if (first + ${p} < ${outWidth}) {
        result[(outRow * ${outWidth} + first + ${p}) * ${vectors} + channel] = ${activate(`sum${p}`)};
      }`,
    )}`;
  return {
    threads: batchSize * outHeight * tiles * vectors,
    inputs: { x: 4, filter: 4, bias: 4 },
    outputShape: geometry.outShape,
    outputWidth: 4,
    body,
  };
}
