import type * as tf from '@tensorflow/tfjs';
import { adopted } from '../kernel-set';
import { unroll } from '../unroll';
import { output, withCopies } from './heap';
import * as w from './text';

export interface Sampling {
  bytes: Uint8Array;
  /** For each output column, and each row: each channel's two taps, whose sums are places in `bytes`. */
  across: Int32Array;
  down: Int32Array;
  /** Six vectors over red, green, blue and a spare: each channel's weight and a constant, and then a scale and a shift. */
  colours: Float32Array;
}

const TAPS = 6;

function write(): string {
  const tap = (list: string, index: number): string => w.op(`i32.load offset=${4 * index}`, list);
  const sumOf = (channel: number): string =>
    w.plus(
      ...[0, 1, 2, 3].map((corner) =>
        w.op('i32.load8_u', w.plus(`row${2 * channel + (corner >> 1)}`, tap('column', 2 * channel + (corner & 1)))),
      ),
    );
  const pixel = [
    w.set('vLevel', 'v3'),
    unroll(3, (channel) =>
      w.accumulate('vLevel', w.op('f32x4.convert_i32x4_s', w.op('i32x4.splat', sumOf(channel))), `v${channel}`),
    ),
    w.set('vLevel', w.op('f32x4.pmin', w.op('f32x4.pmax', 'vLevel', w.splat(0)), 'vOne')),
    // The spare is overwritten by the next pixel.
    w.store('to', w.multiplyAdd('vLevel', 'v4', 'v5')),
    w.advance('to', 12),
    w.advance('column', 4 * TAPS),
  ];
  const row = [
    unroll(TAPS, (index) => w.set(`row${index}`, w.plus('bytes', tap('down', index)))),
    w.set('column', 'across'),
    w.loop('x', 0, 'size', 1, ...pixel),
    w.advance('down', 4 * TAPS),
  ];
  return (
    unroll(6, (index) => w.set(`v${index}`, w.load('colours', 16 * index))) +
    w.set('vOne', w.splat(1)) +
    w.loop('y', 0, 'size', 1, ...row)
  );
}

/** → [size, size, 3] */
export function sample({ bytes, across, down, colours }: Sampling): tf.Tensor3D {
  const size = across.length / TAPS;
  const run = w.routine('sample', ['to', 'size', 'across', 'down', 'colours', 'bytes'], write);
  return withCopies([across, down, colours, bytes], (places) =>
    adopted(output([size, size, 3], (to) => run(to, size, ...places))),
  );
}
