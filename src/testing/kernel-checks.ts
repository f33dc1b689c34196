/** Every kernel of ours against tfjs's cpu backend, on seeded, awkward shapes. The tests and the GPU bundle both run these. */
import * as tf from '@tensorflow/tfjs';
import fc from 'fast-check';
import { channelMeans } from '../laptool/backbones/layers';
import { attend, type Topology } from '../tensor/attention';
import { ACTIVATIONS, type Activation, convolve } from '../tensor/convolution';
import { gruStep } from '../tensor/gru';
import { gradientsOf, Optimiser } from '../tensor/optimiser';
import { inWay } from '../tensor/webgpu/tuning';

type Random = <Made extends tf.Tensor>(...shape: number[]) => Made;

interface Check<Case> {
  cases: fc.Arbitrary<Case>;
  /** How many ways its kernels can be tuned to run. Cases take them in turn. */
  ways: number;
  compute(each: Case, random: Random): tf.Tensor[];
}

const check = <Case>(cases: fc.Arbitrary<Case>, ways: number, compute: Check<Case>['compute']): Check<unknown> =>
  ({ cases, ways, compute }) as Check<unknown>;

const between = (min: number, max: number): fc.Arbitrary<number> => fc.noBias(fc.integer({ min, max }));

function withGradients(output: () => tf.Tensor, inputs: tf.Tensor[], random: Random): tf.Tensor[] {
  const untaped = output();
  const { value, gradients } = gradientsOf(output, inputs, random(...untaped.shape));
  return [untaped, value, ...gradients.values()];
}

const convolutions = (depthwise: boolean, outputs: number[], channels: number[]) =>
  fc.record({
    pictures: between(1, 2),
    height: between(5, 9),
    width: between(5, 23),
    channels: fc.constantFrom(...channels),
    outputs: fc.constantFrom(...outputs),
    size: fc.constantFrom<number>(1, 2, 3, 5),
    strides: between(1, 2),
    pad: fc.constantFrom<number | 'same' | 'valid'>('same', 'valid', 1, 2),
    activation: fc.constantFrom(...(Object.keys(ACTIVATIONS) as Activation[])),
    adds: fc.boolean(),
    depthwise: fc.constant(depthwise),
  });

type Convolution = ReturnType<typeof convolutions> extends fc.Arbitrary<infer Case> ? Case : never;

const convolved =
  (backwards: boolean) =>
  ({ pictures, height, width, channels, outputs, size, adds, ...rest }: Convolution, random: Random): tf.Tensor[] => {
    const x = random<tf.Tensor4D>(pictures, height, width, channels);
    const filter = random<tf.Tensor4D>(size, size, channels, rest.depthwise ? 1 : outputs);
    const call = { ...rest, x, filter, bias: random<tf.Tensor1D>(rest.depthwise ? channels : outputs) };
    const { outShape } = tf.backend_util.computeConv2DInfo(
      x.shape,
      filter.shape,
      rest.strides,
      1,
      rest.pad,
      'floor',
      rest.depthwise,
    );
    const residual = adds ? random<tf.Tensor4D>(...outShape) : undefined;
    const output = (): tf.Tensor => convolve({ ...call, residual });
    return backwards ? withGradients(output, [x, filter, call.bias], random) : [output()];
  };

function topologyOf(links: number[][], rows: number, kinds: number): Topology {
  const offsets = Int32Array.from([0, ...links.map((_, node) => links.slice(0, node + 1).flat().length)]);
  const all = Int32Array.from(links.flat());
  return { offsets, sources: all.map((link) => link % rows), types: all.map((link) => (link >> 4) % kinds) };
}

export const KERNEL_CHECKS = {
  convolution: check(convolutions(false, [4, 6, 8, 12, 20], [3, 4, 12, 68]), 6, convolved(false)),
  'convolution of one pixel': check(
    convolutions(false, [4, 24, 44], [3, 8, 132]).map((each) => ({ ...each, height: 1, width: 1, size: 1, pad: 0 })),
    4,
    convolved(false),
  ),
  'depthwise convolution': check(convolutions(true, [1], [3, 4, 8, 20]), 4, convolved(false)),
  "convolution's gradients": check(
    fc
      .boolean()
      .chain((depthwise) => convolutions(depthwise, [4, 6, 12], [3, 4, 10]))
      .map((each) => ({ ...each, pad: each.size >> 1 })),
    1,
    convolved(true),
  ),
  'matrix product': check(
    fc.tuple(
      fc.oneof(between(1, 9), between(1, 300)),
      between(1, 130),
      between(1, 40),
      fc.boolean(),
      fc.boolean(),
      fc.boolean(),
    ),
    6,
    ([rows, inner, columns, transposeA, transposeB, hasBias], random) => {
      const a = transposeA ? random(inner, rows) : random(rows, inner);
      const b = transposeB ? random(columns, inner) : random(inner, columns);
      return [
        hasBias
          ? tf.fused.matMul({ a, b, transposeA, transposeB, bias: random(columns) })
          : a.matMul(b, transposeA, transposeB),
      ];
    },
  ),
  'sums and means': check(
    fc.tuple(
      fc.array(between(1, 12), { minLength: 4, maxLength: 4 }),
      fc.subarray([0, 1, 2, 3], { minLength: 1 }),
      fc.boolean(),
    ),
    3,
    ([shape, axes, keeps], random) => [random(...shape).sum(axes, keeps), channelMeans(random(...shape))],
  ),
  copies: check(
    fc.tuple(between(1, 4), between(1, 5), between(1, 9), between(0, 1)),
    1,
    ([parts, rows, columns, axis], random) => {
      const x = random(parts * rows, parts * columns);
      return [x.clone(), x.tile([parts, 1 + axis]), ...x.split(parts, axis)];
    },
  ),
  'GRU step': check(fc.tuple(between(1, 9), between(1, 21), fc.boolean()), 1, ([batch, units, shares], random) => {
    const [state, input] = [
      random<tf.Tensor2D>(shares ? 1 : batch, units),
      random<tf.Tensor2D>(batch, 3 * units).mul<tf.Tensor2D>(8),
    ];
    const weights = {
      input,
      inputBias: random<tf.Tensor1D>(1),
      state: random<tf.Tensor2D>(units, 3 * units),
      stateBias: random<tf.Tensor1D>(3 * units),
    };
    return withGradients(() => gruStep(weights, state, input), [state, input, weights.state], random);
  }),
  optimisers: check(
    fc.tuple(fc.constantFrom<'sgd' | 'adam'>('sgd', 'adam'), between(1, 70)),
    1,
    ([name, size], random) => {
      const [variable, optimiser] = [tf.variable(random(size)), new Optimiser(name)];
      for (let step = 0; step < 3; step++) optimiser.step(new Map([[variable, random(size)]]), 0.1);
      const learned = variable.clone();
      for (const part of [variable, optimiser]) part.dispose();
      return [learned];
    },
  ),
  attention: check(
    fc.tuple(
      fc.array(fc.array(between(0, 255), { minLength: 1, maxLength: 30 }), {
        minLength: 1,
        maxLength: 12,
        size: 'max',
      }),
      fc.constantFrom([1, 3], [2, 8]),
      fc.constantFrom(1, 3, 16),
      between(1, 5),
    ),
    1,
    ([links, [heads, width], rows, kinds], random) => {
      const size = heads * width;
      const inputs = {
        projected: random<tf.Tensor2D>(rows, 3 * size),
        edge: random<tf.Tensor2D>(kinds, size),
        attention: random<tf.Tensor2D>(heads, width),
      };
      return withGradients(() => attend(inputs, topologyOf(links, rows, kinds)), Object.values(inputs), random);
    },
  ),
};

const TOLERANCE = 1e-4;

/** The cases, of `count`, in which the current backend differs from the cpu backend by more than rounding. */
export async function failuresOf(name: keyof typeof KERNEL_CHECKS, count: number): Promise<string[]> {
  const { cases, ways, compute } = KERNEL_CHECKS[name];
  const backend = tf.getBackend();
  const failures: string[] = [];
  for (const [index, each] of fc.sample(cases, { seed: 1, numRuns: count }).entries()) {
    const results: string[] = [];
    const numbers: number[][] = [];
    for (const on of ['cpu', backend]) {
      await tf.setBackend(on);
      let seed = index;
      const random = ((...shape) => tf.randomUniform(shape, -1, 1, 'float32', ++seed)) as Random;
      const outputs = inWay(index % ways, () => tf.tidy(() => compute(each, random)));
      results.push(outputs.map(({ shape }) => shape).join(' '));
      numbers.push((await Promise.all(outputs.map((output) => output.data()))).flatMap((values) => [...values]));
      tf.dispose(outputs);
    }
    const [expected = [], found = []] = numbers;
    const wrong = expected.findIndex(
      (value, place) => !(Math.abs(value - (found[place] ?? Number.NaN)) <= TOLERANCE * (1 + Math.abs(value))),
    );
    if (wrong >= 0 || results[0] !== results[1])
      failures.push(`${JSON.stringify(each)}: ${found[wrong]} for ${expected[wrong]} at ${wrong}, in ${results[1]}`);
  }
  return failures;
}
