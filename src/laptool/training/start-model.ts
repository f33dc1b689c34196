/** The model that a training starts from. */
import seedrandom from 'seedrandom';
import { at } from '../../case/arrays';
import { matrixOf, randomMatrix, splitRows, vectorOf } from '../../tensor/dense';
import { newGru } from '../../tensor/gru';
import type { StoredTensor } from '../../tensor/safetensors';
import { named, withPrefix } from '../../tensor/weights';
import { BACKBONES } from '../backbones';
import { BACKBONE } from '../backbones/layers';
import type { Superclasses } from '../decision';
import type { ModelFile } from '../model-file';
import type { NetworkName, Settings } from './settings';

const GRU_UNITS = 128;
const NEW_TOOL_LOGIT = -2;
// FC2 starts as "the superclass nearest to the confidences", this sure of each tool, and learns from there.
const SHARPNESS = 8;

const isRecurrent = (network: NetworkName): boolean => network.startsWith('r');

export function networkOf({ tensors }: ModelFile): NetworkName {
  return `${tensors.has('gru.weight_ih_l0') ? 'r' : ''}cnn${tensors.has('fc2.weight') ? '-lp' : ''}`;
}

/** The tools of `base`'s head, if that can go on learning. FC1 cannot move from behind a GRU to straight after the CNN. */
export function knownToolsOf(base: ModelFile, { network, fresh }: Pick<Settings, 'network' | 'fresh'>): string[] {
  return !fresh && isRecurrent(network) === isRecurrent(networkOf(base)) ? base.description.tools : [];
}

/** The layer `name` with more inputs and outputs. New inputs weigh nothing in its old outputs. */
function grown(
  tensors: ModelFile['tensors'],
  name: string,
  weight: StoredTensor,
  bias: StoredTensor,
): [string, StoredTensor][] {
  const old = tensors.get(`${name}.weight`);
  const [[rows = 0, columns = 0], width] = [old?.shape ?? [], at(weight.shape, 1)];
  weight.values.fill(0, 0, rows * width);
  for (let row = 0; old && row < rows; row++)
    weight.values.set(old.values.subarray(row * columns, (row + 1) * columns), row * width);
  if (old) bias.values.set(named(tensors, `${name}.bias`).values);
  return [
    [`${name}.weight`, weight],
    [`${name}.bias`, bias],
  ];
}

/** A known combination with a new tool starts from what FC2 has learned of that combination, so that the two compete fairly. */
function inherit(tensors: ModelFile['tensors'], superclasses: Superclasses, old: ModelFile['description']): void {
  const [weights, { values: biases }] = [splitRows(named(tensors, 'fc2.weight')), named(tensors, 'fc2.bias')];
  for (const [row, members] of superclasses.entries()) {
    const known = members.filter((tool) => tool < old.tools.length);
    const parent = old.superclasses.findIndex((each) => `${each}` === `${known}`);
    if (parent < 0 || parent === row) continue;
    at(weights, row).set(at(weights, parent).subarray(0, old.tools.length));
    biases[row] = at(biases, parent) - (SHARPNESS / 2) * (members.length - known.length);
  }
}

/** `base` with room for `tools` and `found` superclasses. If its head is kept, its own tools must come first. */
export function startModel(
  base: ModelFile,
  settings: Pick<Settings, 'network' | 'fresh'>,
  tools: string[],
  found: Superclasses,
): ModelFile {
  const random = seedrandom('head');
  const { channels } = BACKBONES[base.description.backbone];
  const kept = knownToolsOf(base, settings).length > 0;
  const tensors = kept ? new Map(base.tensors) : withPrefix(base.tensors, BACKBONE);
  const all = [...(kept ? base.description.superclasses : []), ...found];
  const superclasses = [...new Map(all.map((members) => [`${members}`, [...members]])).values()];

  const gru = isRecurrent(settings.network) && !kept ? newGru('gru', channels, GRU_UNITS, random) : [];
  for (const [name, tensor] of gru) tensors.set(name, tensor);
  const width = tensors.get('gru.weight_hh_l0')?.shape[1] ?? channels;
  const fc1 = kept ? matrixOf(tools.length, width, () => 0) : randomMatrix(tools.length, width, random);
  const fc2 = matrixOf(
    superclasses.length,
    tools.length,
    (row, tool) => SHARPNESS * Number(at(superclasses, row).includes(tool)),
  );
  const layers = [
    ...grown(
      tensors,
      'fc1',
      fc1,
      vectorOf(tools.length, () => NEW_TOOL_LOGIT),
    ),
    ...grown(
      tensors,
      'fc2',
      fc2,
      vectorOf(superclasses.length, (row) => (-SHARPNESS / 2) * at(superclasses, row).length),
    ),
  ];
  for (const [name, tensor] of layers) {
    if (name.startsWith('fc1') || settings.network.endsWith('lp')) tensors.set(name, tensor);
    else tensors.delete(name);
  }
  if (kept && base.tensors.has('fc2.bias') && tensors.has('fc2.bias')) inherit(tensors, superclasses, base.description);
  return { description: { ...base.description, tools, superclasses }, tensors };
}
