/** Formulas and sums: one pass along the elements. */
import type * as tf from '@tensorflow/tfjs';
import { at } from '../../case/arrays';
import type { FormulaCall } from '../formula';
import type { Inputs } from '../kernel-set';
import type { Summing } from '../sums';
import { addressOf, clear, output } from './heap';
import * as w from './text';

export function formula(inputs: Inputs, call: FormulaCall): tf.TensorInfo[] {
  const { name, compute, inputs: taken, outputs: given } = call.formula;
  const arrays = [...taken, ...given].map((parts, index) => ({ parts, name: `array${index}` }));
  const numbers = call.numbers.map((_, index) => `f${index}`);
  const run = w.routine(name, ['rows', 'width', ...arrays.map((array) => array.name), ...numbers], () => {
    const places = arrays.flatMap((array) =>
      Array.from({ length: array.parts }, (_, part) => w.plus(array.name, w.times('width', part))),
    );
    const sources = places.splice(
      0,
      taken.reduce((sum, parts) => sum + parts),
    );
    const element = ({ read, write }: w.Access): string =>
      sources.map((source, index) => w.set(`vIn${index}`, read(source))).join('') +
      w.withAlgebra((o) =>
        compute(o, ...sources.map((_, index) => `vIn${index}`), ...numbers.map((each) => w.op('f32x4.splat', each)))
          .map((value, index) => write(at(places, index), value))
          .join(''),
      );
    const nextRow = arrays.map((array) => w.advance(array.name, w.times('width', array.parts)));
    return w.loop('row', 0, 'rows', 1, w.along('width', element), ...nextRow);
  });
  const results = call.outputShapes.map((shape) => output(shape));
  run(call.rows, 4 * call.width, ...[...Object.values(inputs), ...results].map(addressOf), ...call.numbers);
  return results;
}

export function sum({ inputs: { x }, outer, count, inner, scale, shape }: Summing): tf.TensorInfo {
  const run = w.routine('sum', ['from', 'to', 'outer', 'count', 'width', 'f0'], () => {
    const addRow = w.along('width', ({ read, write }) =>
      write('to', w.multiplyAdd(read('from'), w.op('f32x4.splat', 'f0'), read('to'))),
    );
    const block = w.loop('row', 0, 'count', 1, addRow, w.advance('from', 'width'));
    return w.loop('block', 0, 'outer', 1, block, w.advance('to', 'width'));
  });
  return output(shape, (to) => {
    clear(to, outer * inner);
    run(addressOf(x), to, outer, count, 4 * inner, scale);
  });
}
