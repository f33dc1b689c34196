/**
 * Element-wise arithmetic that is written once and runs as one kernel: each backend's algebra prints it as code. With no
 * such kernel it runs as tfjs operations.
 */
import * as tf from '@tensorflow/tfjs';
import { at } from '../case/arrays';
import { hasKernel } from './kernel-set';

export const BINARY = ['add', 'sub', 'mul', 'div'] as const;

export type Algebra<Value> = Record<(typeof BINARY)[number], (a: Value, b: Value | number) => Value> &
  Record<'sqrt' | 'sigmoid' | 'tanh', (x: Value) => Value> &
  /** `within` is 1 where `clamp` leaves `x` alone, and 0 elsewhere. */
  Record<'clamp' | 'within', (x: Value, low: number, high: number) => Value>;

export interface Formula {
  name: string;
  /** Into how many equal parts each input's columns fall. Without any above 1, tensors may have any one shape. */
  inputs: number[];
  outputs: number[];
  /** Is given the inputs' parts and then the call's numbers, and gives the outputs' parts. */
  compute<Value>(algebra: Algebra<Value>, ...values: Value[]): Value[];
}

export const FORMULA = 'Formula';

export interface FormulaCall {
  formula: Formula;
  numbers: number[];
  /** Of one part. */
  rows: number;
  width: number;
  outputShapes: number[][];
}

/** Deals `values` into groups of these sizes. */
export function dealt<Value>(values: readonly Value[], sizes: readonly number[]): Value[][] {
  const left = [...values];
  return sizes.map((size) => left.splice(0, size));
}

const { add, sub, mul, div, sqrt, sigmoid, tanh, clipByValue } = tf;
const TENSORS: Algebra<tf.Tensor> = {
  ...{ add, sub, mul, div, sqrt, sigmoid, tanh, clamp: clipByValue },
  within: (x, low, high) => x.greater(low).logicalAnd(x.less(high)).toFloat(),
};

// Kernels cannot spell infinity.
const LARGEST = 3e38;

/** From a formula's inputs and its output's gradient to its inputs' gradients, by reverse-mode differentiation. */
function gradientOf({ name, inputs, outputs, compute }: Formula): Formula {
  const differentiate = <Value>(o: Algebra<Value>, ...values: Value[]): Value[] => {
    type Tracked = { value: Value; gradient?: Value };
    type Share = [of: Tracked | number, from: (upstream: Value) => Value];
    const backwards: (() => void)[] = [];
    const credit = (node: Tracked, share: Value): void => {
      node.gradient = node.gradient === undefined ? share : o.add(node.gradient, share);
    };
    const made = (value: Value, ...shares: Share[]): Tracked => {
      const node: Tracked = { value };
      backwards.unshift(() => {
        for (const [of, from] of shares)
          if (node.gradient !== undefined && typeof of !== 'number') credit(of, from(node.gradient));
      });
      return node;
    };
    const plain = (x: Tracked | number): Value | number => (typeof x === 'number' ? x : x.value);
    const unary =
      (op: 'sqrt' | 'sigmoid' | 'tanh', from: (upstream: Value, result: Value) => Value) =>
      (x: Tracked): Tracked => {
        const result = o[op](x.value);
        return made(result, [x, (g) => from(g, result)]);
      };
    const tracking: Algebra<Tracked> = {
      add: (a, b) => made(o.add(a.value, plain(b)), [a, (g) => g], [b, (g) => g]),
      sub: (a, b) => made(o.sub(a.value, plain(b)), [a, (g) => g], [b, (g) => o.mul(g, -1)]),
      mul: (a, b) => made(o.mul(a.value, plain(b)), [a, (g) => o.mul(g, plain(b))], [b, (g) => o.mul(g, a.value)]),
      div: (a, b) => {
        const ratio = o.div(a.value, plain(b));
        return made(ratio, [a, (g) => o.div(g, plain(b))], [b, (g) => o.div(o.mul(o.mul(g, ratio), -1), plain(b))]);
      },
      sqrt: unary('sqrt', (g, y) => o.div(g, o.mul(y, 2))),
      sigmoid: unary('sigmoid', (g, y) => o.mul(g, o.sub(y, o.mul(y, y)))),
      tanh: unary('tanh', (g, y) => o.sub(g, o.mul(g, o.mul(y, y)))),
      clamp: (x, low, high) =>
        made(o.clamp(x.value, low, high), [x, (g) => o.mul(g, o.within(x.value, low, Math.min(high, LARGEST)))]),
      within: (x, ...bounds) => made(o.within(x.value, ...bounds)),
    };
    const upstream = values.splice(inputs.reduce((sum, parts) => sum + parts));
    const leaves = values.map((value): Tracked => ({ value }));
    for (const [part, result] of compute(tracking, ...leaves).entries()) credit(result, at(upstream, part));
    for (const step of backwards) step();
    return leaves.map(({ value, gradient }) => gradient ?? o.mul(value, 0));
  };
  return { name: `${name}'s gradient`, inputs: [...inputs, ...outputs], outputs: inputs, compute: differentiate };
}

/** For where no gradient is needed. */
export function evaluate(formula: Formula, tensors: readonly tf.Tensor[], numbers: number[] = []): tf.Tensor[] {
  if (!hasKernel(FORMULA)) {
    return tf.tidy(() => {
      const parts = formula.inputs.flatMap((count, index) =>
        count > 1 ? at(tensors, index).split(count, 1) : at(tensors, index),
      );
      const results = formula.compute(TENSORS, ...parts, ...numbers.map((number) => tf.scalar(number)));
      return dealt(results, formula.outputs).map((group) => (group.length > 1 ? tf.concat(group, 1) : at(group, 0)));
    });
  }
  const { shape, size } = at(tensors, 0);
  const isParted = Math.max(...formula.inputs, ...formula.outputs) > 1;
  const [rows, width] = isParted ? [at(shape, 0), at(shape, 1) / at(formula.inputs, 0)] : [1, size];
  const outputShapes = formula.outputs.map((parts) => (isParted ? [rows, parts * width] : shape));
  const call: FormulaCall = { formula, numbers, rows, width, outputShapes };
  return tf.engine().runKernel<tf.Tensor[]>(FORMULA, { ...tensors } as never, call as never);
}

/** A formula with one output, as an operation that has a gradient. */
export function operationOf(formula: Formula): (...tensors: tf.Tensor[]) => tf.Tensor {
  const gradient = gradientOf(formula);
  const differentiable = tf.customGrad((...given) => {
    const save = given.pop() as tf.GradSaveFunc;
    save(given as tf.Tensor[]);
    return {
      value: at(evaluate(formula, given as tf.Tensor[]), 0),
      gradFunc: (upstream: tf.Tensor, saved: tf.Tensor[]) => evaluate(gradient, [...saved, upstream]),
    };
  });
  return (...tensors) =>
    hasKernel(FORMULA) && tf.engine().isTapeOn() ? differentiable(...tensors) : at(evaluate(formula, tensors), 0);
}
