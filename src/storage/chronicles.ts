/** A cache of each case's chronicle, so that a search need not read the library. No fault here is reported. */
import Dexie, { type Table } from 'dexie';
import type { Chronicle } from '../review/chronicle';

export interface Chronicled {
  id: string;
  /** Differs once the case, its analysis or the model of tools has changed. */
  stamp: string;
  chronicle: Chronicle;
  /** The model of phases that has read it, and its embeddings. */
  readBy?: string;
  embeddings?: Float32Array;
}

const cache = new Dexie('trocar-chronicles') as Dexie & { chronicles: Table<Chronicled, string> };
cache.version(1).stores({ chronicles: 'id' });

export const recallChronicles = (): Promise<Chronicled[]> => cache.chronicles.toArray().catch(() => []);

export async function keepChronicle(chronicled: Chronicled): Promise<void> {
  await cache.chronicles.put(chronicled).catch(() => {});
}

export async function forgetChronicles(ids: string[]): Promise<void> {
  await cache.chronicles.bulkDelete(ids).catch(() => {});
}
