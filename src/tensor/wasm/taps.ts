/** Work that is done for each tap of a filter at each output pixel: patches, and the gradients that wasm lacks. */
import type { Geometry } from '../convolution';
import * as w from './text';

type Place = 'picture' | 'filter' | 'patches';

/** `to` = `from`, `to` += `from`, or `to` += `from` × `by`, where `by` is the output pixel's gradient. */
const WORK = {
  patches: { to: 'patches', from: 'picture', adds: false },
  sumOfPatches: { to: 'picture', from: 'patches', adds: true },
  depthwiseInput: { to: 'picture', from: 'filter', adds: true, by: true },
  depthwiseFilter: { to: 'filter', from: 'picture', adds: true, by: true },
} satisfies Record<string, { to: Place; from: Place; adds: boolean; by?: true }>;

/** Gives `(to, from, by, first, end)`, for those output pixels. Patches begin with the `first`. */
export function overTaps(work: keyof typeof WORK, geometry: Geometry): w.Routine {
  const { inHeight, inWidth, inChannels, outHeight, outWidth, filterHeight, filterWidth, padInfo } = geometry;
  const { strideHeight, strideWidth } = geometry;
  const sizes = [
    inHeight,
    inWidth,
    inChannels,
    outHeight,
    outWidth,
    filterHeight,
    filterWidth,
    strideHeight,
    strideWidth,
  ];
  return w.routine(`${work} ${sizes} ${padInfo.top} ${padInfo.left}`, ['to', 'from', 'by', 'first', 'end'], () => {
    const { to, from, adds, ...rest } = WORK[work];
    const pixel = 4 * inChannels;
    const tap = w.plus(w.times('y', filterWidth), 'x');
    const offsets: Record<Place, string> = {
      picture: w.plus(w.times(w.plus('above', 'top', 'y'), inWidth), 'left', 'x'),
      filter: tap,
      patches: w.plus(w.times(w.minus('pixel', 'first'), filterHeight * filterWidth), tap),
    };
    const update = ({ read, write }: w.Access): string => {
      if ('by' in rest) return write('target', w.multiplyAdd(read('source'), read('factor'), read('target')));
      return write('target', adds ? w.op('f32x4.add', read('source'), read('target')) : read('source'));
    };
    const eachTap = w.along(pixel, update) + w.advance('target', pixel) + w.advance('source', pixel);
    return w.loop(
      'pixel',
      'first',
      'end',
      1,
      w.set('row', w.op('i32.div_u', 'pixel', outWidth)),
      w.set('above', w.times(w.op('i32.div_u', 'row', outHeight), inHeight)),
      w.set('top', w.minus(w.times(w.op('i32.rem_u', 'row', outHeight), strideHeight), padInfo.top)),
      w.set('left', w.minus(w.times(w.op('i32.rem_u', 'pixel', outWidth), strideWidth), padInfo.left)),
      w.set('x', w.most(0, w.minus(0, 'left'))),
      w.set('run', w.minus(w.least(filterWidth, w.minus(inWidth, 'left')), 'x')),
      w.set('factor', w.plus('by', w.times('pixel', pixel))),
      w.loop(
        'y',
        w.most(0, w.minus(0, 'top')),
        w.least(filterHeight, w.minus(inHeight, 'top')),
        1,
        w.set('target', w.plus('to', w.times(offsets[to], pixel))),
        w.set('source', w.plus('from', w.times(offsets[from], pixel))),
        'by' in rest ? w.loop('step', 0, 'run', 1, eachTap) : w.along(w.times('run', pixel), update),
      ),
    );
  });
}
