import * as tf from '@tensorflow/tfjs';
import { practiceVideo } from '../../e2e/harness/practice-video';
import type { Row } from '../../src/benchmark/table';
import type { BackboneName } from '../../src/laptool/backbones';
import { type ModelFile, readModel } from '../../src/laptool/model-file';
import { startBackend } from '../../src/tensor/backend';
import { describeCompute } from '../../src/tensor/compute';
import { fetchStarterModel } from '../../src/workers/start';
import { loadOrt } from '../peers/ort';
import { stepsFor, type TRAININGS, trainingStep } from '../steps';
import { forwardOnWebGpu, modelWith } from '../webgpu';
import { forwardOnWasm, framesOnWasm } from './wasm';

let [starter, software] = [undefined as unknown as ModelFile, false];

const bench = {
  practiceVideo,

  /** Says what it runs on. */
  async start(backend: 'wasm' | 'webgpu'): Promise<{ on: string; software: boolean }> {
    const compute = await startBackend(backend);
    starter = await readModel(await fetchStarterModel());
    software = compute.backend === 'webgpu' && compute.software;
    return { on: describeCompute(compute), software };
  },

  async forward({ backbone, batch }: { backbone: BackboneName; batch: number }): Promise<Row> {
    const model = modelWith(starter, backbone);
    if (tf.getBackend() === 'webgpu') return forwardOnWebGpu(await loadOrt('webgpu'), model, batch, software);
    return forwardOnWasm(model, batch);
  },

  async frames(): Promise<Row[]> {
    return framesOnWasm(starter, document.querySelector('input')?.files?.[0] as File);
  },

  steps: (): (keyof typeof TRAININGS)[] => stepsFor(software),
  step: (name: keyof typeof TRAININGS): Promise<Row> => trainingStep(name, starter, software),
};

declare global {
  interface Window {
    bench: typeof bench;
  }
}

window.bench = bench;
