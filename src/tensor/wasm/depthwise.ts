import type * as tf from '@tensorflow/tfjs';
import { ACTIVATIONS, type Fused } from '../convolution';
import { unroll } from '../unroll';
import { addressOf, output } from './heap';
import * as w from './text';

// It divides every width in a network for 224 pixels, and with a row of five weights it fits the registers.
const PIXELS = 7;

/** 7 neighbouring pixels × 4 channels at a time, loading the inputs that they share once. Channels come in fours. */
export function depthwise({ inputs: { x, filter, bias, residual }, geometry, activation }: Fused): tf.TensorInfo {
  const { batchSize, inHeight, inWidth, inChannels, outHeight, outWidth, outShape, padInfo } = geometry;
  const { filterHeight, filterWidth, strideHeight, strideWidth } = geometry;
  const pixel = 4 * inChannels;

  /** The tile that begins at output column `first`, with the taps outside the picture left out. */
  const tile = (first: number): string => {
    const pixels = Math.min(PIXELS, outWidth - first);
    const left = first * strideWidth - padInfo.left;
    const skipped = Math.max(0, -left);
    const columns = Math.min((pixels - 1) * strideWidth + filterWidth, inWidth - left) - skipped;
    const column = (index: number): string =>
      w.set('vInput', w.load('input', index * pixel)) +
      unroll(pixels, (p) => {
        const tap = index + skipped - p * strideWidth;
        return tap >= 0 && tap < filterWidth ? w.accumulate(`vSum${p}`, 'vInput', `vWeight${tap}`) : '';
      });
    const finish = (p: number): string =>
      w.withAlgebra((o) => {
        const value = ACTIVATIONS[activation](o, `vSum${p}`);
        const total = residual ? o.add(value, w.load(w.plus('residual', 'place'), p * pixel)) : value;
        return w.store(w.plus('result', 'place'), total, p * pixel);
      });
    return w.loop(
      'channel',
      0,
      pixel,
      16,
      unroll(pixels, (p) => w.set(`vSum${p}`, p ? 'vSum0' : w.load(w.plus('bias', 'channel')))),
      w.set(
        'input',
        w.plus('inputRow', 'channel', w.times('first', strideWidth * pixel), (skipped - padInfo.left) * pixel),
      ),
      w.set('weight', w.plus('filterRow', 'channel')),
      w.loop(
        'y',
        0,
        'taps',
        1,
        unroll(filterWidth, (tap) => w.set(`vWeight${tap}`, w.load('weight', tap * pixel))),
        unroll(Math.max(0, columns), column),
        w.advance('input', inWidth * pixel),
        w.advance('weight', filterWidth * pixel),
      ),
      w.set('place', w.plus(w.times(w.plus(w.times('row', outWidth), 'first'), pixel), 'channel')),
      unroll(pixels, finish),
    );
  };

  const write = (): string => {
    // Tiles that touch no edge have the same code, and share a loop.
    const runs: { first: number; end: number; code: string }[] = [];
    for (let first = 0; first < outWidth; first += PIXELS) {
      const [code, last] = [tile(first), runs.at(-1)];
      if (last?.code === code) last.end += PIXELS;
      else runs.push({ first, end: first + PIXELS, code });
    }
    const above = w.times(w.op('i32.div_u', 'row', outHeight), inHeight);
    return w.loop(
      'row',
      'firstRow',
      'endRow',
      1,
      w.set('top', w.minus(w.times(w.op('i32.rem_u', 'row', outHeight), strideHeight), padInfo.top)),
      w.set('outside', w.most(0, w.minus(0, 'top'))),
      w.set('taps', w.minus(w.least(filterHeight, w.minus(inHeight, 'top')), 'outside')),
      w.set('inputRow', w.plus('x', w.times(w.plus(above, 'top', 'outside'), inWidth * pixel))),
      w.set('filterRow', w.plus('filter', w.times('outside', filterWidth * pixel))),
      ...runs.map(({ first, end, code }) => w.loop('first', first, end, PIXELS, code)),
    );
  };

  const key = `depthwise ${x.shape.slice(1)} ${filter.shape} ${outHeight} ${outWidth} ${strideHeight} ${strideWidth} ${padInfo.top} ${padInfo.left} ${activation} ${!residual}`;
  const run = w.routine(key, ['x', 'filter', 'bias', 'residual', 'result', 'firstRow', 'endRow'], write);
  return output(outShape, (result) =>
    run(...[x, filter, bias, residual].map(addressOf), result, 0, batchSize * outHeight),
  );
}
