/**
 * WebAssembly written as text, as shaders are, and compiled when first needed. Variables need no declaration: a name that
 * begins with "v" and a capital or digit is four floats, and any other a 32-bit integer.
 */
import compile from 'watr/compile';
import { type Algebra, BINARY } from '../formula';
import { memory } from './heap';

/** A number, a variable's name, or code. */
export type Operand = number | string;

const code = (x: Operand): string =>
  typeof x === 'number' ? `(i32.const ${x})` : x.startsWith('(') ? x : `(local.get $${x})`;

export const op = (name: string, ...operands: Operand[]): string => `(${name} ${operands.map(code).join(' ')})`;
export const set = (name: string, value: Operand): string => op(`local.set $${name}`, value);
export const plus = (...terms: Operand[]): string => `${terms.reduce((a, b) => op('i32.add', a, b))}`;
export const minus = (a: Operand, b: Operand): string => op('i32.sub', a, b);
export const times = (a: Operand, b: Operand): string => op('i32.mul', a, b);
export const least = (a: Operand, b: Operand): string => op('select', a, b, op('i32.lt_s', a, b));
export const most = (a: Operand, b: Operand): string => op('select', a, b, op('i32.gt_s', a, b));
export const advance = (name: string, step: Operand): string => set(name, plus(name, step));

export const splat = (value: number): string => `(f32x4.splat (f32.const ${Math.fround(value)}))`;
export const load = (address: Operand, offset = 0): string => op(`v128.load offset=${offset}`, address);
export const loadEach = (address: Operand, offset = 0): string => op(`v128.load32_splat offset=${offset}`, address);
export const store = (address: Operand, value: Operand, offset = 0): string =>
  op(`v128.store offset=${offset}`, address, value);

const hasFusedMultiply = WebAssembly.validate(
  compile(`(func (param $x v128) (result v128) ${op('f32x4.relaxed_madd', 'x', 'x', 'x')})`),
);

export const multiplyAdd = (a: Operand, b: Operand, sum: Operand): string =>
  hasFusedMultiply ? op('f32x4.relaxed_madd', a, b, sum) : op('f32x4.add', op('f32x4.mul', a, b), sum);

export const accumulate = (sum: string, a: Operand, b: Operand): string => set(sum, multiplyAdd(a, b, sum));

/** `for (; counter < end; counter += step)`. Addresses can pass 2 GB, so counters must not be addresses. */
function carryOn(counter: string, end: Operand, step: Operand, ...body: string[]): string {
  const goesOn = op('i32.lt_s', counter, end);
  return `(if ${goesOn} (then (loop ${body.join('')} ${advance(counter, step)} (br_if 0 ${goesOn}))))`;
}

export const loop = (counter: string, from: Operand, end: Operand, step: Operand, ...body: string[]): string =>
  set(counter, from) + carryOn(counter, end, step, ...body);

export interface Access {
  read(base: Operand): string;
  write(base: Operand, value: Operand): string;
}

/** At a base plus the variable `byte`. */
export const FOUR: Access = {
  read: (base) => load(plus(base, 'byte')),
  write: (base, value) => store(plus(base, 'byte'), value),
};
export const SINGLE: Access = {
  read: (base) => loadEach(plus(base, 'byte')),
  write: (base, value) => op('v128.store32_lane 0', plus(base, 'byte'), value),
};

/** Along `bytes` of floats from any bases: four at a time, and then singly. */
export const along = (bytes: Operand, body: (access: Access) => string): string =>
  loop('byte', 0, minus(bytes, 12), 16, body(FOUR)) + carryOn('byte', bytes, 4, body(SINGLE));

// 2^x for x in -0.5..0.5, highest power first, good to 2e-7.
const POWER_OF_TWO = [1.540353e-4, 1.3333558e-3, 9.6181291e-3, 5.5504109e-2, 0.24022651, Math.LN2, 1];

/** Raises e to a variable, in place. The result stays between 2^-100 and 2^100. */
export function exponential(x: string): string {
  const power = op('f32x4.pmin', op('f32x4.pmax', op('f32x4.mul', x, splat(Math.LOG2E)), splat(-100)), splat(100));
  const fraction = POWER_OF_TWO.map(splat).reduce((sum, factor) => multiplyAdd(sum, x, factor));
  const exponent = op('i32x4.shl', op('i32x4.trunc_sat_f32x4_s', op('f32x4.add', 'vWhole', splat(127))), 23);
  const split = set(x, power) + set('vWhole', op('f32x4.nearest', x)) + set(x, op('f32x4.sub', x, 'vWhole'));
  return split + set(x, op('f32x4.mul', fraction, exponent));
}

/** Runs `write` with an algebra that prints each step into a variable. Gives those steps, and then its own code. */
export function withAlgebra(write: (algebra: Algebra<string>) => string): string {
  const steps: string[] = [];
  const named = (value: string): string => `v${steps.push(set(`v${steps.length}`, value)) - 1}`;
  const lanes = (name: string, ...operands: Operand[]): string =>
    op(`f32x4.${name}`, ...operands.map((each) => (typeof each === 'number' ? splat(each) : each)));
  const clamp = (x: string, low: number, high: number): string =>
    named(high === Infinity ? lanes('pmax', x, low) : lanes('pmin', lanes('pmax', x, low), high));
  const logistic = (x: string, steepness: number): string => {
    const power = named(lanes('mul', x, -steepness));
    steps.push(exponential(power));
    return named(lanes('div', 1, lanes('add', power, 1)));
  };
  const last = write({
    ...(Object.fromEntries(BINARY.map((name) => [name, (a: Operand, b: Operand) => named(lanes(name, a, b))])) as Pick<
      Algebra<string>,
      (typeof BINARY)[number]
    >),
    sqrt: (x) => named(lanes('sqrt', x)),
    sigmoid: (x) => logistic(x, 1),
    tanh: (x) => named(multiplyAdd(logistic(x, 2), splat(2), splat(-1))),
    clamp,
    within: (x, low, high) =>
      named(op('v128.and', op('v128.and', lanes('gt', x, low), lanes('lt', x, high)), splat(1))),
  });
  return steps.join('') + last;
}

export type Routine = (...given: number[]) => void;

const routines = new Map<string, Routine>();

/** A function of `parameters`, on tfjs's heap. Those whose names begin with "f" and a digit are floats. */
export function routine(key: string, parameters: readonly string[], write: () => string): Routine {
  const known = routines.get(key);
  if (known) return known;
  const body = write();
  const typeOf = (name: string): string => (/^v[A-Z\d]/.test(name) ? 'v128' : /^f\d/.test(name) ? 'f32' : 'i32');
  const declare = (kind: string, names: readonly string[]): string =>
    names.map((name) => `(${kind} $${name} ${typeOf(name)})`).join('');
  const locals = [...new Set(body.match(/(?<=local\.set \$)\w+/g))].filter((name) => !parameters.includes(name));
  const binary = compile(`(module (import "tfjs" "memory" (memory 1))
    (func (export "run") ${declare('param', parameters)} ${declare('local', locals)} ${body}))`);
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(binary), { tfjs: { memory: memory() } });
  routines.set(key, exports.run as Routine);
  return exports.run as Routine;
}
