/** A convolution with its bias, activation and residual: in our kernels, all in one pass. */
import * as tf from '@tensorflow/tfjs';
import { type Algebra, FORMULA, operationOf } from './formula';
import { adopted, hasKernel, type Inputs, type Outputs, type OwnKernel, type Stock } from './kernel-set';

type Curve = <Value>(algebra: Algebra<Value>, x: Value) => Value;

const hardsigmoid: Curve = (o, x) => o.clamp(o.add(o.mul(x, 1 / 6), 0.5), 0, 1);

export const ACTIVATIONS = {
  linear: (_, x) => x,
  relu: (o, x) => o.clamp(x, 0, Infinity),
  hardsigmoid,
  hardswish: (o, x) => o.mul(x, hardsigmoid(o, x)),
} satisfies Record<string, Curve>;

export type Activation = keyof typeof ACTIVATIONS;
export type Geometry = tf.backend_util.Conv2DInfo;

const AFTERWARDS = new Map(
  (['relu', 'hardsigmoid', 'hardswish'] as const).map((name) => [
    name as Activation,
    operationOf({ name, inputs: [1], outputs: [1], compute: (o, x) => [ACTIVATIONS[name](o, x)] }),
  ]),
);

export interface Convolution {
  strides: number;
  pad: number | 'same' | 'valid';
  x: tf.Tensor4D;
  filter: tf.Tensor4D;
  bias: tf.Tensor1D;
  /** Is added after the activation. */
  residual?: tf.Tensor4D;
  activation: Activation;
  depthwise: boolean;
}

/** Around a convolution that knows only tfjs's own activations. */
function inSteps(
  activation: Activation,
  residual: tf.Tensor | undefined,
  convolveWith: (fused: tf.fused.Activation) => tf.Tensor,
): tf.Tensor4D {
  return tf.tidy(() => {
    // With a tape on, tfjs would take a fused ReLU apart into three of its own kernels.
    const afterwards = activation === 'relu' && !tf.engine().isTapeOn() ? undefined : AFTERWARDS.get(activation);
    const result = afterwards ? afterwards(convolveWith('linear')) : convolveWith(activation as tf.fused.Activation);
    return (residual ? result.add(residual) : result) as tf.Tensor4D;
  });
}

export function convolve({ x, filter, bias, residual, depthwise, activation, ...rest }: Convolution): tf.Tensor4D {
  const geometry = { ...rest, dimRoundingMode: typeof rest.pad === 'number' ? 'floor' : undefined } as const;
  // A gradient needs the value before the activation, which a fused kernel does not keep.
  if (hasKernel(FORMULA) && !tf.engine().isTapeOn()) {
    const inputs = { x, filter, bias, ...(residual && { residual }) };
    const attributes = { ...geometry, activation, dataFormat: 'NHWC', dilations: 1 };
    return tf.engine().runKernel(depthwise ? tf.FusedDepthwiseConv2D : tf.FusedConv2D, inputs, attributes as never);
  }
  const fused = depthwise ? tf.fused.depthwiseConv2d : tf.fused.conv2d;
  return inSteps(activation, residual, (own) => fused({ x, filter, bias, ...geometry, activation: own }));
}

/** Of a convolution's call, or its gradient's. Nothing, if it is of a kind that our networks never make. */
export function geometryOf({ x, filter }: Inputs, attributes: object, depthwise: boolean): Geometry | undefined {
  const given = attributes as tf.FusedConv2DAttrs & tf.Conv2DBackpropInputAttrs & tf.Conv2DBackpropFilterAttrs;
  const { inputShape = x?.shape, filterShape = filter?.shape, strides, pad, dilations = 1, dataFormat } = given;
  const [input, weights] = [inputShape, filterShape] as [tf.ShapeMap['R4'], tf.ShapeMap['R4']];
  const isUsual = dataFormat !== 'NCHW' && [dilations].flat().every((each) => each === 1);
  if (!isUsual || (depthwise && weights[3] !== 1)) return undefined;
  return tf.backend_util.computeConv2DInfo(input, weights, strides, 1, pad, given.dimRoundingMode, depthwise);
}

export const isPointwise = ({ filterShape, strideWidth, strideHeight, inShape, outShape }: Geometry): boolean =>
  filterShape[0] * filterShape[1] * strideWidth * strideHeight === 1 &&
  `${inShape.slice(0, 3)}` === `${outShape.slice(0, 3)}`;

export interface Fused {
  inputs: Record<'x' | 'filter' | 'bias', tf.TensorInfo> & { residual?: tf.TensorInfo };
  geometry: Geometry;
  activation: Activation;
}

/** A backend's fused kernel, from how it runs the calls that are ours. */
export function fusedKernel(depthwise: boolean, run: (call: Fused, stock: Stock) => Outputs): OwnKernel {
  return (inputs, attributes: { activation: Activation }, stock) => {
    const { activation } = attributes;
    const geometry = geometryOf(inputs, attributes, depthwise);
    const inStockSteps: Stock = (given = inputs) =>
      inSteps(activation, given.residual as tf.Tensor, (own) =>
        adopted(stock(given, { ...attributes, activation: own })),
      );
    const isOurs = geometry && activation in ACTIVATIONS && `${inputs.bias?.shape}` === `${geometry.outChannels}`;
    return isOurs ? run({ inputs: inputs as Fused['inputs'], geometry, activation }, inStockSteps) : inStockSteps();
  };
}
