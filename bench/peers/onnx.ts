/** A backbone as an ONNX model, as PyTorch would export it, by watching the kernels that ours runs. */
import * as tf from '@tensorflow/tfjs';
import { onnx } from '../../node_modules/onnxruntime-web/lib/onnxjs/ort-schema/protobuf/onnx.js';
import { BACKBONES } from '../../src/laptool/backbones';
import type { ModelFile } from '../../src/laptool/model-file';
import { type Activation, geometryOf } from '../../src/tensor/convolution';
import { own } from '../../src/tensor/owned';
import { compileAhead } from '../../src/tensor/webgpu/commands';
import { storeTensor, Weights } from '../../src/tensor/weights';

const { FLOAT } = onnx.TensorProto.DataType;
const { INT, INTS, FLOAT: NUMBER } = onnx.AttributeProto.AttributeType;

type Attributes = Record<string, number | number[]>;
type Call = { name: string; inputs: Record<string, tf.Tensor>; attributes: never; output: tf.Tensor };

const ACTIVATIONS: Partial<Record<Activation, [string, Attributes?]>> = {
  relu: ['Relu'],
  hardswish: ['HardSwish'],
  hardsigmoid: ['HardSigmoid', { alpha: 1 / 6, beta: 0.5 }],
};

/** The outermost kernels that `work` runs. */
function callsOf(work: () => unknown): Call[] {
  const engine = tf.engine();
  const [calls, run] = [[] as Call[], engine.runKernel];
  engine.runKernel = ((name: string, inputs: Call['inputs'], attributes: never) => {
    const before = calls.length;
    const output = run.call(engine, name, inputs, attributes) as tf.Tensor;
    calls.splice(before, Infinity, { name, inputs, attributes, output });
    return output;
  }) as typeof run;
  try {
    work();
    return calls;
  } finally {
    engine.runKernel = run;
  }
}

/** It takes `pictures` channels first, and gives `map` channels last, as our head takes it. */
export async function toOnnx({ description, tensors }: ModelFile, pictures: tf.Tensor4D): Promise<Uint8Array> {
  const { backbone, dispose } = own(() => ({ backbone: BACKBONES[description.backbone].build(new Weights(tensors)) }));
  let calls: Call[] = [];
  const watch = (): void => {
    calls = callsOf(() => backbone(pictures));
  };
  if (tf.getBackend() === 'webgpu') await compileAhead(watch);
  else tf.tidy(watch);

  const [node, initializer] = [[] as onnx.INodeProto[], [] as onnx.ITensorProto[]];
  const names = new Map([[pictures.id, 'pictures']]);
  const add = (opType: string, input: string[], attributes: Attributes = {}, output = `n${node.length}`): string => {
    const attribute = Object.entries(attributes).map(([name, value]) => {
      if (Array.isArray(value)) return { name, type: INTS, ints: value };
      return Number.isInteger(value) ? { name, type: INT, i: value } : { name, type: NUMBER, f: value };
    });
    node.push({ opType, input, attribute, output: [output] });
    return output;
  };
  const constant = async (tensor: tf.Tensor, depthwise = false): Promise<string> => {
    const { shape, values } = await storeTensor(tensor);
    const dims = depthwise ? [shape[1] as number, 1, ...shape.slice(2)] : shape;
    const name = `w${initializer.length}`;
    initializer.push({ name, dims, dataType: FLOAT, rawData: new Uint8Array(values.slice().buffer) });
    return name;
  };
  const windowOf = ({ padInfo, ...geometry }: tf.backend_util.Conv2DInfo): Attributes => ({
    kernel_shape: [geometry.filterHeight, geometry.filterWidth],
    strides: [geometry.strideHeight, geometry.strideWidth],
    pads: [padInfo.top, padInfo.left, padInfo.bottom, padInfo.right],
  });
  const nodeOf = async ({ name, inputs, attributes }: Call): Promise<string> => {
    const known = Object.values(inputs).flatMap(({ id }) => names.get(id) ?? []);
    const { x, filter, bias, residual } = inputs as Record<string, tf.Tensor4D> &
      Record<'x' | 'filter' | 'bias', tf.Tensor4D>;
    if (name === tf.AvgPool) return add('GlobalAveragePool', known);
    if (name === tf.Multiply) return add('Mul', known);
    if (name === tf.Concat) return add('Concat', known, { axis: 1 });
    if (name === tf.Identity || name === tf.Cast) return known[0] as string;
    if (name === tf.MaxPool) {
      const { filterSize, strides, pad } = attributes as tf.MaxPoolAttrs;
      return add('MaxPool', known, windowOf(tf.backend_util.computePool2DInfo(x.shape, filterSize, strides, 1, pad)));
    }
    const depthwise = name === tf.FusedDepthwiseConv2D;
    const geometry = geometryOf(inputs, attributes, depthwise) as tf.backend_util.Conv2DInfo;
    const weights = [await constant(filter, depthwise), await constant(bias)];
    let result = add('Conv', [known[0] as string, ...weights], {
      ...windowOf(geometry),
      group: depthwise ? x.shape[3] : 1,
    });
    const activation = ACTIVATIONS[(attributes as { activation: Activation }).activation];
    if (activation) result = add(activation[0], [result], activation[1]);
    return residual ? add('Add', [result, known[1] as string]) : result;
  };
  for (const call of calls) names.set(call.output.id, await nodeOf(call));
  dispose();

  const { output } = calls.at(-1) as Call;
  add('Transpose', [names.get(output.id) as string], { perm: [0, 2, 3, 1] }, 'map');
  const port = (name: string, shape: number[]): onnx.IValueInfoProto[] => [
    { name, type: { tensorType: { elemType: FLOAT, shape: { dim: shape.map((dimValue) => ({ dimValue })) } } } },
  ];
  const [batch, height, width] = pictures.shape;
  const ports = { input: port('pictures', [batch, 3, height, width]), output: port('map', output.shape) };
  const graph = { name: description.backbone, node, initializer, ...ports };
  return onnx.ModelProto.encode({ irVersion: 8, opsetImport: [{ version: 17 }], graph }).finish();
}
