import * as tf from '@tensorflow/tfjs';
import reference from '../../e2e/fixtures/reference.json';
import { practiceVideo } from '../../e2e/harness/practice-video';
import { seededWeights } from '../../e2e/harness/seeded-weights';
import { BACKBONES, type BackboneName } from '../../src/laptool/backbones';
import { readModel } from '../../src/laptool/model-file';
import { startBackend } from '../../src/tensor/backend';
import { describeCompute } from '../../src/tensor/compute';
import { useOwnKernels } from '../../src/tensor/webgpu/kernels';
import { Weights } from '../../src/tensor/weights';
import { fetchStarterModel } from '../../src/workers/start';

export interface ForwardTimes {
  adapter: string;
  ours: number[];
  stock: number[];
  /** The largest difference between the two outputs. */
  gap: number;
}

const WARM_UPS = 2;

/** Milliseconds for one picture through a backbone and back to the CPU, our kernels and tfjs's own taking turns. */
async function forward({ backbone, rounds }: { backbone: BackboneName; rounds: number }): Promise<ForwardTimes> {
  const adapter = describeCompute(await startBackend('webgpu'));
  const tensors =
    backbone === 'inception-v1'
      ? seededWeights(reference.inception.shapes, 'backbone.')
      : (await readModel(await fetchStarterModel())).tensors;
  const network = BACKBONES[backbone].build(new Weights(tensors));
  const input = tf.randomUniform<tf.Rank.R4>([1, 224, 224, 3], -2, 2, 'float32', 1);
  const timed = async (own: boolean): Promise<{ milliseconds: number; values: Float32Array }> => {
    useOwnKernels(own);
    const started = performance.now();
    const output = tf.tidy(() => network(input));
    const values = await output.data<'float32'>();
    output.dispose();
    return { milliseconds: performance.now() - started, values };
  };

  const times: ForwardTimes = { adapter, ours: [], stock: [], gap: 0 };
  for (let round = -WARM_UPS; round < rounds; round++) {
    const [ours, stock] = [await timed(true), await timed(false)];
    times.gap = ours.values.reduce(
      (gap, value, index) => Math.max(gap, Math.abs(value - (stock.values[index] ?? 0))),
      times.gap,
    );
    if (round < 0) continue;
    times.ours.push(ours.milliseconds);
    times.stock.push(stock.milliseconds);
  }
  return times;
}

const bench = { forward, practiceVideo };

declare global {
  interface Window {
    bench: typeof bench;
  }
}

window.bench = bench;
