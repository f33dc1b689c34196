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
export async function addModel(file: Blob, facts: Pick<StoredModel, 'title' | 'about'>): Promise<StoredModel> {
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

/** Nothing stands for the starter. */
export async function rememberModel(id: string | undefined): Promise<void> {
  await settings.put({ name: 'model', value: id });
}

export async function rememberedModel(): Promise<StoredModel | undefined> {
  const id = z.string().safeParse((await settings.get('model'))?.value).data;
  return id === undefined ? undefined : storedModelSchema.safeParse(await models.get(id)).data;
}
