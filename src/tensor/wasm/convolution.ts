/** Convolutions as products of patches and filters, forward and backward. */
import * as tf from '@tensorflow/tfjs';
import { type Fused, type Geometry, isPointwise } from '../convolution';
import { adopted } from '../kernel-set';
import { addressOf, clear, output, withScratch } from './heap';
import { blockRows, multiplyBlock, packed } from './matmul';
import { overTaps } from './taps';

const pixelsOf = ({ batchSize, outHeight, outWidth }: Geometry): number => batchSize * outHeight * outWidth;
const patchOf = ({ filterHeight, filterWidth, inChannels }: Geometry): number =>
  filterHeight * filterWidth * inChannels;

export function convolution({ inputs: { x, filter, bias, residual }, geometry, activation }: Fused): tf.TensorInfo {
  const [pixels, inner, columns] = [pixelsOf(geometry), patchOf(geometry), geometry.outChannels];
  const atOnce = blockRows(inner, columns);
  const gather = isPointwise(geometry) ? undefined : overTaps('patches', geometry);
  const whole = { panels: packed(filter, inner, columns, false), bias: addressOf(bias), inner, columns };
  return withScratch(gather ? atOnce * inner : 0, (patches) =>
    output(geometry.outShape, (result) => {
      for (let first = 0; first < pixels; first += atOnce) {
        const rows = Math.min(atOnce, pixels - first);
        if (gather) clear(patches, rows * inner);
        gather?.(patches, addressOf(x), 0, first, first + rows);
        const place = 4 * first * columns;
        const places = {
          left: gather ? patches : addressOf(x) + 4 * first * inner,
          residual: residual ? addressOf(residual) + place : 0,
          result: result + place,
        };
        multiplyBlock({ ...whole, ...places, rows, rowStep: 4 * inner, innerStep: 4 }, activation);
      }
    }),
  );
}

/** A new tensor of zeros, after `work` at every output pixel. */
export function overAllTaps(
  work: Parameters<typeof overTaps>[0],
  geometry: Geometry,
  shape: number[],
  from?: tf.TensorInfo,
  by?: tf.TensorInfo,
): tf.Tensor {
  return adopted(
    output(shape, (to) => {
      clear(to, tf.util.sizeFromShape(shape));
      overTaps(work, geometry)(to, addressOf(from), addressOf(by), 0, pixelsOf(geometry));
    }),
  );
}

export const patchesOf = (x: tf.Tensor, geometry: Geometry): tf.Tensor =>
  overAllTaps('patches', geometry, [pixelsOf(geometry), patchOf(geometry)], x);
