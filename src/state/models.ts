/** The models in use, and the list of those that were trained or imported. */
import { liveQuery } from 'dexie';
import PQueue from 'p-queue';
import { tidyName } from '../case/vocabulary';
import { storageFault } from '../storage/autosave';
import type { StoredModel } from '../storage/database';
import {
  addModel,
  deleteModel,
  listModels,
  prototypeNames,
  rememberedModel,
  rememberModel,
  renameModel,
} from '../storage/models';
import { sha256 } from '../video/fingerprint';
import { fetchStarterModel } from '../workers/start';
import { followCase } from './analysis';
import { download } from './exporting';
import { hint, report } from './notices';
import { loadPhaseModel } from './phase-models';
import { type AppState, type LoadedModel, type LoadedPhaseModel, useApp } from './store';
import { analyser, phaser } from './workers';

export type { StoredModel };

// In turn, or a model picked while the starter is still arriving would be replaced by it.
const changes = new PQueue({ concurrency: 1 });

async function change(work: () => Promise<unknown>): Promise<void> {
  useApp.setState({ modelLoading: true });
  await changes.add(work).catch((error: unknown) => report(storageFault(error)));
  useApp.setState({ modelLoading: changes.pending > 0 });
}

export const modelsSettled = (): Promise<void> => changes.onIdle();

/** A file, or else the starter. If it cannot be used, this throws and the model in use stays. */
async function load(given?: File, title?: string): Promise<void> {
  const file = given ?? (await fetchStarterModel());
  const [facts, fingerprint] = await Promise.all([analyser.useModel(file), sha256(file)]);
  useApp.setState({
    model: { ...facts, title: title ?? facts.title, file, fingerprint, isStarter: !given },
    solo: undefined,
  });
  await followCase();
}

export type Target = StoredModel['target'];

const LOADERS = { tools: load, phases: loadPhaseModel };

const loadStored = (target: Target, stored?: StoredModel): Promise<void> =>
  LOADERS[target](stored && new File([stored.file], stored.title), stored?.title);

export const modelFor = (state: AppState, target: Target): LoadedModel | LoadedPhaseModel | undefined =>
  target === 'tools' ? state.model : state.phaseModel;

/** Changes what the page holds of the model with this fingerprint, if it is in use. */
function amend(fingerprint: string, change: Partial<Pick<LoadedModel, 'title' | 'file'>>): void {
  const amended = <Model extends Pick<LoadedModel, 'fingerprint'>>(model?: Model): Model | undefined =>
    model?.fingerprint === fingerprint ? { ...model, ...change } : model;
  useApp.setState(({ model, phaseModel }) => ({ model: amended(model), phaseModel: amended(phaseModel) }));
}

/** One from the list, or else the starter. The choice outlasts a reload. */
export function chooseModel(target: Target, stored?: StoredModel): Promise<void> {
  useApp.setState({ problem: undefined });
  return change(() => loadStored(target, stored).then(() => rememberModel(target, stored?.id)));
}

/** Switches to a model file of either kind and, once it has proved usable, adds it to the list. */
export function importModel(file: File): Promise<void> {
  useApp.setState({ problem: undefined });
  return change(async () => {
    const target = (await phaser.isPhaseModel(file)) ? 'phases' : 'tools';
    await LOADERS[target](file);
    const stored = await addModel(file, {
      target,
      title: modelFor(useApp.getState(), target)?.title ?? '',
      about: 'Imported',
    });
    amend(stored.id, { title: stored.title, file: new File([stored.file], stored.title) });
    await rememberModel(target, stored.id);
    hint(`"${stored.title}" is now the model of ${target}.`);
  });
}

export function retitleModel({ id, title }: StoredModel): void {
  const typed = tidyName(prompt('Name of the model', title) ?? '');
  if (!typed) return;
  renameModel(id, typed).catch(report);
  amend(id, { title: typed });
}

export async function exportModel({ id, target, file, title }: StoredModel): Promise<void> {
  const retitled =
    target === 'tools'
      ? analyser.retitled(file, title)
      : prototypeNames(id).then((names) => phaser.retitled(file, title, names));
  await retitled.then((each) => download(`${title}.safetensors`, each), report);
}

export async function removeModel({ id, target, title }: StoredModel): Promise<void> {
  if (!confirm(`Delete the model "${title}"? This cannot be undone. No label is touched.`)) return;
  if (modelFor(useApp.getState(), target)?.fingerprint === id) await chooseModel(target);
  await deleteModel(id).catch(report);
}

export function startModels(): void {
  // The library says what is wrong if storage cannot be read.
  liveQuery(listModels).subscribe({ next: (models) => useApp.setState({ models }), error: () => {} });
  const start = async (target: Target): Promise<void> => {
    const stored = await rememberedModel(target).catch(() => undefined);
    await loadStored(target, stored).catch(async (error: unknown) => {
      if (stored) await loadStored(target);
      report(storageFault(error));
    });
  };
  void change(() => Promise.all([start('tools'), start('phases')]));
}
