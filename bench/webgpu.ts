/** The forward pass on WebGPU. It runs in the benchmark's page, and under Node in the bundle. */
import reference from '../e2e/fixtures/reference.json';
import { seededWeights } from '../e2e/harness/seeded-weights';
import { ourForward, picturesFor, stockForward } from '../src/benchmark/forward';
import { race, standings } from '../src/benchmark/race';
import type { Row } from '../src/benchmark/table';
import type { BackboneName } from '../src/laptool/backbones';
import type { ModelFile } from '../src/laptool/model-file';
import { ortOnWebGpu, type Runtime } from './peers/ort';

/** No weights ship for Inception V1, so it has seeded ones. */
export function modelWith(starter: ModelFile, backbone: BackboneName): ModelFile {
  if (backbone === starter.description.backbone) return starter;
  const tensors = new Map([...starter.tensors, ...seededWeights(reference.inception.shapes, 'backbone.')]);
  return { description: { ...starter.description, backbone }, tensors };
}

export async function forwardOnWebGpu(ort: Runtime, model: ModelFile, batch: number, software: boolean): Promise<Row> {
  const pictures = picturesFor(model, batch);
  const entrants = [
    await ourForward(model, pictures, software),
    await ortOnWebGpu(ort, model, pictures),
    stockForward(model, pictures),
  ] as const;
  const [ours, peer, stock] = entrants;
  const rules = software ? { rounds: batch > 1 ? 3 : 5, warmUps: 1 } : { rounds: 15, warmUps: 3, turnMs: 200 };
  const times = await race(
    { Trocar: ours.run, ORT: peer.run, 'Stock tfjs': stock.run },
    { ...rules, tolerance: 1e-3, each: batch },
  );
  for (const part of [...entrants, pictures]) part.dispose();
  return standings(times);
}
