import type { Fused } from '../convolution';
import { unroll } from '../unroll';
import { epilogue, fusedShader } from './epilogue';
import type { Shader } from './program';

/** Each thread makes neighbouring `pixels` × 4 channels, and loads the inputs that they share once. */
export function depthwiseShader(call: Fused, pixels: number): Shader {
  const { batchSize, inHeight, inWidth, inChannels, outHeight, outWidth, padInfo } = call.geometry;
  const { filterHeight, filterWidth, strideHeight, strideWidth } = call.geometry;
  const vectors = inChannels / 4;
  const tiles = Math.ceil(outWidth / pixels);
  const span = (pixels - 1) * strideWidth + filterWidth;

  const code: Shader['code'] = () => ({
    sums: Array.from({ length: pixels }, (_, p) => `sum${p}`),
    add: `
      let channel = index % ${vectors};
      let first = (index / ${vectors} % ${tiles}) * ${pixels};
      let outRow = index / ${vectors * tiles};
      let top = (outRow % ${outHeight}) * ${strideHeight} - ${padInfo.top};
      let left = first * ${strideWidth} - ${padInfo.left};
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
          ${unroll(pixels, (p) => `sum${p} += weight${dx} * input${p * strideWidth + dx};`)}`,
        )}
      }`,
    finish: unroll(
      pixels,
      (p) => `if (first + ${p} < ${outWidth})
        ${epilogue(call, `sum${p}`, 'channel', `(outRow * ${outWidth} + first + ${p}) * ${vectors} + channel`)}`,
    ),
  });
  return { ...fusedShader(`depthwise ${pixels}`, call, 4), threads: batchSize * outHeight * tiles * vectors, code };
}
