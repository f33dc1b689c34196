import { expose, type Remote } from 'comlink';
import type { Operation, Scene } from '../case/scenes';
import { sleep } from '../case/sleep';
import { type PhaseFacts, phaseFactsOf } from '../protoflow/facts';
import { isPhaseModel, readPhaseModel, writePhaseModel } from '../protoflow/model-file';
import { type Moment, type Outline, type PhaseMap, Workflow } from '../protoflow/workflow';
import { unusable } from '../tensor/described';
import { startWasm } from '../tensor/wasm/start';

// Its graphs are small, so it runs on wasm and leaves the GPU to the pictures.
const started = startWasm();
let workflow: Workflow | undefined;

const api = {
  isPhaseModel,

  /** If the file cannot be used, this throws and the model in use stays. */
  async useModel(file: File): Promise<PhaseFacts> {
    await started;
    try {
      const next = await Workflow.tried(await readPhaseModel(file));
      workflow?.dispose();
      workflow = next;
      return phaseFactsOf(next.model.description);
    } catch (cause) {
      throw unusable(file, cause);
    }
  },

  /** `names` are the prototypes', by their places. */
  async retitled(file: Blob, title: string, names: Record<number, string>): Promise<Blob> {
    const { description, tensors } = await readPhaseModel(file);
    const prototypes = description.prototypes.map((prototype, place) => ({
      ...prototype,
      name: names[place] ?? prototype.name,
    }));
    return writePhaseModel({ description: { ...description, title, prototypes }, tensors });
  },

  set: (operation: Pick<Operation, 'words' | 'scenes'>): void => workflow?.set(operation),
  append: async (scenes: Scene[]): Promise<number[]> => (await workflow?.append(scenes)) ?? [],
  outline: async (): Promise<Outline | undefined> => workflow?.outline(() => sleep(0)),
  explain: async (second: number): Promise<Moment | undefined> => workflow?.explain(second),
  map: (): PhaseMap | undefined => workflow?.map(),
};

export type PhasesWorker = Remote<typeof api>;

expose(api);
