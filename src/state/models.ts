/** The model in use, and the list of those that were trained or imported. */
import { liveQuery } from 'dexie';
import PQueue from 'p-queue';
import { tidyName } from '../case/vocabulary';
import { storageFault } from '../storage/autosave';
import type { StoredModel } from '../storage/database';
import { addModel, deleteModel, listModels, rememberedModel, rememberModel, renameModel } from '../storage/models';
import { sha256 } from '../video/fingerprint';
import { fetchStarterModel } from '../workers/start';
import { followCase } from './analysis';
import { download } from './exporting';
import { report } from './notices';
import { useApp } from './store';
import { analyser } from './workers';

export type { StoredModel };

// In turn, or a model picked while the starter is still arriving would be replaced by it.
const changes = new PQueue({ concurrency: 1 });

async function change(work: () => Promise<unknown>): Promise<void> {
  useApp.setState({ modelLoading: true });
  await changes.add(work).catch((error: unknown) => report(storageFault(error)));
  useApp.setState({ modelLoading: changes.pending > 0 });
}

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

const loadStored = (stored?: StoredModel): Promise<void> =>
  load(stored && new File([stored.file], stored.title), stored?.title);

/** One from the list, or else the starter. The choice outlasts a reload. */
export function chooseModel(stored?: StoredModel): Promise<void> {
  useApp.setState({ problem: undefined });
  return change(() => loadStored(stored).then(() => rememberModel(stored?.id)));
}

/** Switches to a model file and, once it has proved usable, adds it to the list. */
export function importModel(file: File): Promise<void> {
  useApp.setState({ problem: undefined });
  return change(async () => {
    await load(file);
    const stored = await addModel(file, { title: useApp.getState().model?.title ?? '', about: 'Imported' });
    useApp.setState(({ model }) => ({
      model: model && { ...model, title: stored.title, file: new File([stored.file], stored.title) },
    }));
    await rememberModel(stored.id);
  });
}

export function retitleModel({ id, title }: StoredModel): void {
  const typed = tidyName(prompt('Name of the model', title) ?? '');
  if (!typed) return;
  renameModel(id, typed).catch(report);
  useApp.setState(({ model }) => ({ model: model?.fingerprint === id ? { ...model, title: typed } : model }));
}

export function exportModel({ file, title }: StoredModel): void {
  analyser.retitled(file, title).then((retitled) => download(`${title}.safetensors`, retitled), report);
}

export async function removeModel({ id, title }: StoredModel): Promise<void> {
  if (!confirm(`Delete the model "${title}"? This cannot be undone. No label is touched.`)) return;
  if (useApp.getState().model?.fingerprint === id) await chooseModel();
  await deleteModel(id).catch(report);
}

export function startModels(): void {
  // The library says what is wrong if storage cannot be read.
  liveQuery(listModels).subscribe({ next: (models) => useApp.setState({ models }), error: () => {} });
  void change(async () => {
    const stored = await rememberedModel().catch(() => undefined);
    await loadStored(stored).catch(async (error: unknown) => {
      if (stored) await load();
      throw error;
    });
  });
}
