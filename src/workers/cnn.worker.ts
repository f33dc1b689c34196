import * as tf from '@tensorflow/tfjs';
import { expose, transfer } from 'comlink';
import { type Cnn, type CnnHelper, localCnn } from '../laptool/cnn';
import { startWasm } from '../tensor/wasm/start';

const started = startWasm();
let cnn: Cnn;

const api: Omit<CnnHelper, 'dispose'> = {
  async load(model) {
    await started;
    cnn = localCnn(model);
  },

  async run({ values, shape }) {
    const input = tf.tensor<tf.Rank>(values, shape) as tf.Tensor4D;
    const output = await cnn.run(input).finally(() => input.dispose());
    const result = { shape: output.shape, values: output.dataSync<'float32'>() };
    output.dispose();
    return transfer(result, [result.values.buffer]);
  },
};

expose(api);
