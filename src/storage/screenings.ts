/** A cache of each recording's screening: scores and circles, and no picture. No fault here is reported. */
import Dexie, { type Table } from 'dexie';
import detector from '../../models/out-of-body.json';
import type { Block, Screening } from '../privacy/screening';

const cache = new Dexie('trocar-screenings') as Dexie & {
  blocks: Table<{ recording: string; index: number; basis: string; block: Block }, [string, number]>;
};
cache.version(1).stores({ blocks: '[recording+index], recording' });

// A folder of images keeps its fingerprint when its rate, and so its grid, is changed.
const basisOf = ({ table }: Screening): string => `${table.times.length} ${table.duration} ${detector.bias}`;

/** `empty`, with the blocks that are known of the recording with this fingerprint. */
export async function recallScreening(recording: string, empty: Screening): Promise<Screening> {
  const rows = await cache.blocks.bulkGet(empty.blocks.map((_, index) => [recording, index])).catch(() => []);
  const known = (index: number): Block | undefined =>
    rows[index]?.basis === basisOf(empty) ? rows[index].block : undefined;
  return { ...empty, blocks: empty.blocks.map((_, index) => known(index)) };
}

export async function keepBlock(recording: string, screening: Screening, index: number, block: Block): Promise<void> {
  await cache.blocks.put({ recording, index, basis: basisOf(screening), block }).catch(() => {});
}

export async function forgetScreening(recording: string): Promise<void> {
  await cache.blocks
    .where({ recording })
    .delete()
    .catch(() => {});
}
