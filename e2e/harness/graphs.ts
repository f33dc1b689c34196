import * as tf from '@tensorflow/tfjs';
import { gatv2, loadGatv2 } from '../../src/tensor/gatv2';
import { gradientsOf } from '../../src/tensor/optimiser';
import { storeTensor, Weights } from '../../src/tensor/weights';
import reference from '../fixtures/gatv2-reference.json';

/** The same quantities as the reference's `output` and `gradients`. */
export async function graphLayer() {
  const stored = Object.entries(reference.weights).map(([name, { shape, values }]) => [
    name,
    { shape, values: Float32Array.from(values) },
  ]);
  const weights = new Weights(new Map(stored), true);
  const layer = loadGatv2(weights, 'layer');
  const [input, upstream] = [reference.input, reference.upstream].map(({ values, shape }) => tf.tensor(values, shape));
  const topology = Object.fromEntries(
    ['offsets', 'sources', 'types'].map((name) => [name, Int32Array.from(reference[name])]),
  );
  const { value, gradients } = gradientsOf(
    () => gatv2(layer, input, topology),
    [input, ...weights.variables.values()],
    upstream,
  );
  const ofWeights = [...weights.variables].map(async ([name, variable]) => [
    name,
    [...(await storeTensor(gradients.get(variable))).values],
  ]);
  return {
    output: [...(await value.data())],
    input: [...(await gradients.get(input).data())],
    ...Object.fromEntries(await Promise.all(ofWeights)),
  };
}
