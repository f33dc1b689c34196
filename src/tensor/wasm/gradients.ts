/** The gradient kernels that tfjs's wasm backend lacks, or runs too slowly to train with. */
import * as tf from '@tensorflow/tfjs';
import { onHeap, replaceWasmKernel } from './heap';

type Geometry = tf.backend_util.Conv2DInfo;
type Inputs = Record<'x' | 'dy' | 'filter', tf.Tensor4D>;
type Attributes = tf.Conv2DBackpropInputAttrs & tf.Conv2DBackpropFilterAttrs;

/** Visits each row of the filter at each output pixel: its first tap and input pixel that are inside, and how many are. */
function eachFilterRow(
  geometry: Geometry,
  visit: (output: number, tap: number, input: number, run: number) => void,
): void {
  const { batchSize, inHeight, inWidth, outHeight, outWidth, filterHeight, filterWidth, padInfo } = geometry;
  for (let row = 0, output = 0; row < batchSize * outHeight; row++) {
    const top = (row % outHeight) * geometry.strideHeight - padInfo.top;
    const picture = Math.floor(row / outHeight) * inHeight;
    for (let column = 0; column < outWidth; column++, output++) {
      const left = column * geometry.strideWidth - padInfo.left;
      const first = Math.max(0, -left);
      const run = Math.min(filterWidth, inWidth - left) - first;
      for (let y = Math.max(0, -top); y < Math.min(filterHeight, inHeight - top); y++)
        visit(output, y * filterWidth + first, (picture + top + y) * inWidth + left + first, run);
    }
  }
}

const isPointwise = ({ filterWidth, filterHeight, inShape, outShape }: Geometry): boolean =>
  filterWidth * filterHeight === 1 && `${inShape.slice(0, 3)}` === `${outShape.slice(0, 3)}`;

function addRun(to: Float32Array, toStart: number, from: Float32Array, fromStart: number, length: number): void {
  for (let index = 0; index < length; index++) (to[toStart + index] as number) += from[fromStart + index] as number;
}

function filterGradient({ x, dy }: Inputs, geometry: Geometry): tf.Tensor {
  const { inChannels, outChannels, filterShape } = geometry;
  const taps = geometry.filterHeight * geometry.filterWidth;
  const shape = [dy.size / outChannels, taps * inChannels];
  const patches = isPointwise(geometry)
    ? x.reshape(shape)
    : onHeap(shape, [x], (result, pixels) =>
        eachFilterRow(geometry, (output, tap, input, run) =>
          addRun(result, (output * taps + tap) * inChannels, pixels, input * inChannels, run * inChannels),
        ),
      );
  return patches.matMul(dy.reshape([-1, outChannels]), true).reshape(filterShape);
}

function inputGradient({ dy, filter }: Inputs, geometry: Geometry): tf.Tensor {
  const { inChannels, outChannels, inShape } = geometry;
  const taps = geometry.filterHeight * geometry.filterWidth;
  const patches = dy.reshape([-1, outChannels]).matMul(filter.reshape([-1, outChannels]), false, true);
  if (isPointwise(geometry)) return patches.reshape(inShape);
  return onHeap(inShape, [patches], (result, parts) =>
    eachFilterRow(geometry, (output, tap, input, run) =>
      addRun(result, input * inChannels, parts, (output * taps + tap) * inChannels, run * inChannels),
    ),
  );
}

/** Both depthwise gradients are sums of `dy` times `other`: one is indexed by tap and the other by input pixel. */
function depthwiseGradient(dy: tf.Tensor, other: tf.Tensor, geometry: Geometry, ofFilter: boolean): tf.Tensor {
  const channels = geometry.inChannels;
  return onHeap(ofFilter ? geometry.filterShape : geometry.inShape, [dy, other], (result, upstream, factors) =>
    eachFilterRow(geometry, (output, tap, input, run) => {
      let to = (ofFilter ? tap : input) * channels;
      let from = (ofFilter ? input : tap) * channels;
      for (let step = 0; step < run; step++) {
        for (let at = output * channels, end = at + channels; at < end; at++)
          (result[to++] as number) += (upstream[at] as number) * (factors[from++] as number);
      }
    }),
  );
}

const GRADIENTS: Record<string, (inputs: Inputs, geometry: Geometry) => tf.Tensor> = {
  [tf.Conv2DBackpropFilter]: filterGradient,
  [tf.Conv2DBackpropInput]: inputGradient,
  [tf.DepthwiseConv2dNativeBackpropFilter]: ({ x, dy }, geometry) => depthwiseGradient(dy, x, geometry, true),
  [tf.DepthwiseConv2dNativeBackpropInput]: ({ dy, filter }, geometry) => depthwiseGradient(dy, filter, geometry, false),
};

/** The gradient of a bias or a gate sums over pixels, for which the stock kernel transposes the whole tensor. */
function registerSum(): void {
  const stock = tf.getKernel(tf.Sum, 'wasm').kernelFunc;
  replaceWasmKernel(tf.Sum, (call) => {
    const x = call.inputs.x as tf.Tensor;
    const { axis, keepDims } = call.attrs as unknown as tf.SumAttrs;
    const axes = tf.util.parseAxisParam(axis, x.shape).toSorted((a, b) => a - b);
    const [first = 0, last = x.rank] = [axes[0], axes.at(-1)];
    if (x.dtype !== 'float32' || last >= x.rank - 1 || last - first >= axes.length) return stock(call);
    const [inner, block] = [last + 1, first].map((from) => tf.util.sizeFromShape(x.shape.slice(from))) as [
      number,
      number,
    ];
    const shape = x.shape.flatMap((size, index) => (axes.includes(index) ? (keepDims ? [1] : []) : [size]));
    return onHeap(shape, [x], (result, values) => {
      for (let from = 0; from < values.length; from += inner)
        addRun(result, Math.floor(from / block) * inner, values, from, inner);
    });
  });
}

export function registerGradients(): void {
  registerSum();
  for (const [name, gradient] of Object.entries(GRADIENTS)) {
    replaceWasmKernel(name, (call) => {
      const inputs = call.inputs as Inputs;
      const {
        inputShape = inputs.x.shape,
        filterShape = inputs.filter.shape,
        strides,
        pad,
        dimRoundingMode,
      } = call.attrs as unknown as Attributes;
      const depthwise = name.startsWith('Depthwise');
      const geometry = tf.backend_util.computeConv2DInfo(
        inputShape,
        filterShape,
        strides,
        1,
        pad,
        dimRoundingMode,
        depthwise,
      );
      return tf.tidy(() => gradient(inputs, geometry));
    });
  }
}
