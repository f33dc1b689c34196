import { z } from 'zod';
import { sha256 } from '../video/fingerprint';
import { database, type StoredModel, storedModelSchema } from './database';

const { models, settings } = database;

/** Newest first. */
export async function listModels(): Promise<StoredModel[]> {
  return z
    .array(storedModelSchema)
    .parse(await models.toArray())
    .sort((a, b) => b.addedAt - a.addedAt);
}

/** A file that is there already keeps its entry. */
export async function addModel(
  file: Blob,
  facts: Pick<StoredModel, 'title' | 'about' | 'target'>,
): Promise<StoredModel> {
  // A copy, since a picked file cannot be read once it has changed on disk.
  const model = { ...facts, id: await sha256(file), file: new Blob([await file.arrayBuffer()]), addedAt: Date.now() };
  return database.transaction('rw', models, async () => {
    const known = await models.get(model.id);
    if (!known) await models.add(model);
    return known ?? model;
  });
}

export async function renameModel(id: string, title: string): Promise<void> {
  await models.update(id, { title });
}

export const deleteModel = (id: string): Promise<void> => models.delete(id);

const SETTING = { tools: 'model', phases: 'phase model' };

/** Nothing stands for the starter. */
export async function rememberModel(target: StoredModel['target'], id: string | undefined): Promise<void> {
  await settings.put({ name: SETTING[target], value: id });
}

export async function rememberedModel(target: StoredModel['target']): Promise<StoredModel | undefined> {
  const id = z.string().safeParse((await settings.get(SETTING[target]))?.value).data;
  return id === undefined ? undefined : storedModelSchema.safeParse(await models.get(id)).data;
}

const NAMES = 'prototypes ';
export const namesSchema = z.record(z.string().regex(/^\d+$/), z.string());

/** What the user calls a phase model's prototypes, by their places. */
export async function prototypeNames(model: string): Promise<Record<number, string>> {
  return namesSchema.safeParse((await settings.get(NAMES + model))?.value).data ?? {};
}

export async function savePrototypeNames(model: string, names: Record<number, string>): Promise<void> {
  await settings.put({ name: NAMES + model, value: names });
}

export async function allPrototypeNames(): Promise<Record<string, unknown>> {
  const rows = await settings.where('name').startsWith(NAMES).toArray();
  return Object.fromEntries(rows.map(({ name, value }) => [name.slice(NAMES.length), value]));
}
