/** Products of matrices. The right one is packed into panels of 8 columns, and 5 × 8 results stay in registers. */
import type * as tf from '@tensorflow/tfjs';
import { ACTIVATIONS, type Activation } from '../convolution';
import type { Product } from '../products';
import { unroll } from '../unroll';
import { addressOf, copyOf, output, withScratch } from './heap';
import * as w from './text';

// With two of the panel's vectors and one of the left's, that leaves two of x86's fifteen registers spare.
const TILE_ROWS = 5;
const PANEL = 8;
// Rows go through in blocks that stay in the second-level cache while each panel passes over them.
const BLOCK_BYTES = 96_000;

/** The last panel overlaps the one before, so that none is narrow. */
const eachPanel = (...body: string[]): string =>
  w.loop('next', 0, 'columns', PANEL, w.set('column', w.most(0, w.least('next', w.minus('columns', PANEL)))), ...body);

const packedSize = (inner: number, columns: number): number => inner * PANEL * Math.ceil(columns / PANEL);

function pack(from: number, to: number, inner: number, columns: number, transposed: boolean): void {
  const isPlain = !transposed && columns >= PANEL;
  const [innerStep, columnStep] = transposed ? [4, 4 * inner] : [4 * columns, 4];
  w.routine(`pack ${isPlain}`, ['from', 'to', 'inner', 'columns', 'innerStep', 'columnStep'], () => {
    const sources = isPlain ? 1 : PANEL;
    const sourceOf = (lane: number): string =>
      w.plus('from', w.times(w.least(w.plus('column', lane), w.minus('columns', 1)), 'columnStep'));
    const copy = isPlain
      ? unroll(2, (half) => w.store('to', w.load('source0', 16 * half), 16 * half))
      : unroll(PANEL, (lane) => w.op(`i32.store offset=${4 * lane}`, 'to', w.op('i32.load', `source${lane}`)));
    const moveOn = unroll(sources, (lane) => w.advance(`source${lane}`, 'innerStep')) + w.advance('to', 4 * PANEL);
    return eachPanel(
      unroll(sources, (lane) => w.set(`source${lane}`, sourceOf(lane))),
      w.loop('k', 0, 'inner', 1, copy, moveOn),
    );
  })(from, to, inner, columns, innerStep, columnStep);
}

export const packed = (matrix: tf.TensorInfo, inner: number, columns: number, transposed: boolean): number =>
  copyOf(matrix, `${inner} ${transposed}`, packedSize(inner, columns), (to) =>
    pack(addressOf(matrix), to, inner, columns, transposed),
  );

/** Addresses and sizes. An address of 0 is a part that is left out. */
export interface Block {
  left: number;
  /** Bytes between the left's rows, and between the steps along one. */
  rowStep: number;
  innerStep: number;
  panels: number;
  bias: number;
  residual: number;
  result: number;
  rows: number;
  inner: number;
  columns: number;
}

const PARTS = [
  'left',
  'rowStep',
  'innerStep',
  'panels',
  'bias',
  'residual',
  'result',
  'rows',
  'inner',
  'columns',
] as const;

export function multiplyBlock(block: Block, activation: Activation): void {
  const rows = Math.min(TILE_ROWS, block.rows);
  const steps = block.innerStep === 4 && block.inner % 4 === 0 ? 4 : 1;
  const [hasBias, hasResidual] = [block.bias !== 0, block.residual !== 0];
  w.routine(`multiply ${rows} ${steps} ${hasBias} ${hasResidual} ${activation}`, PARTS, () => {
    const eachSum = (line: (sum: string, row: number, half: number) => string): string =>
      unroll(rows, (row) => unroll(2, (half) => line(`vSum${row}_${half}`, row, half)));
    // Rows past the end repeat the last.
    const rowAt = (row: number): string => w.least(w.plus('row', row), w.minus('rows', 1));
    const step = (k: number): string =>
      unroll(2, (half) => w.set(`vRight${half}`, w.load('right', 4 * PANEL * k + 16 * half))) +
      eachSum(
        (sum, row, half) =>
          (half ? '' : w.set('vLeft', w.loadEach(`left${row}`, 4 * k))) + w.accumulate(sum, 'vLeft', `vRight${half}`),
      );
    const finish = (sum: string, row: number, half: number): string =>
      (half ? '' : w.set('place', w.times(w.plus(w.times(rowAt(row), 'columns'), 'column'), 4))) +
      w.withAlgebra((o) => {
        const value = ACTIVATIONS[activation](o, sum);
        const total = hasResidual ? o.add(value, w.load(w.plus('residual', 'place'), 16 * half)) : value;
        return w.store(w.plus('result', 'place'), total, 16 * half);
      });
    const tile = [
      eachSum((sum, _, half) =>
        w.set(sum, hasBias ? w.load(w.plus('bias', w.times('column', 4)), 16 * half) : w.splat(0)),
      ),
      unroll(rows, (row) => w.set(`left${row}`, w.plus('left', w.times(rowAt(row), 'rowStep')))),
      w.set('right', 'panels'),
      w.loop(
        'k',
        0,
        'inner',
        steps,
        unroll(steps, step),
        unroll(rows, (row) => w.advance(`left${row}`, steps > 1 ? 4 * steps : 'innerStep')),
        w.advance('right', 4 * PANEL * steps),
      ),
      eachSum(finish),
    ];
    return eachPanel(w.loop('row', 0, 'rows', rows, ...tile), w.advance('panels', w.times('inner', 4 * PANEL)));
  })(...PARTS.map((part) => block[part]));
}

/** How many rows go through at once. */
export function blockRows(inner: number, columns: number): number {
  return TILE_ROWS * Math.max(10, Math.floor(BLOCK_BYTES / (4 * TILE_ROWS * (inner + columns))));
}

export function multiply({
  inputs: { a, b, bias },
  rows,
  inner,
  columns,
  transposeA,
  transposeB,
}: Product): tf.TensorInfo {
  const [rowStep, innerStep] = transposeA ? [4, 4 * rows] : [4 * inner, 4];
  const atOnce = blockRows(inner, columns);
  const withPanels = (panels: number): tf.TensorInfo =>
    output([rows, columns], (result) => {
      for (let row = 0; row < rows; row += atOnce) {
        const places = {
          left: addressOf(a) + row * rowStep,
          result: result + 4 * row * columns,
          bias: addressOf(bias),
        };
        const sizes = { rows: Math.min(atOnce, rows - row), inner, columns, rowStep, innerStep };
        multiplyBlock({ ...places, ...sizes, panels, residual: 0 }, 'linear');
      }
    });
  if (!transposeA) return withPanels(packed(b, inner, columns, transposeB));
  // This is a weight's gradient, whose right side is not used again.
  return withScratch(packedSize(inner, columns), (panels) => {
    pack(addressOf(b), panels, inner, columns, transposeB);
    return withPanels(panels);
  });
}
