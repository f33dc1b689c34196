/** The one unfinished training. It holds labels and weights, and never a picture. */
import { makingRoom } from './autosave';
import { database } from './database';

const { training } = database;

export function startJob(job: unknown): Promise<unknown> {
  return makingRoom(() =>
    database.transaction('rw', training, () =>
      Promise.all([training.clear(), training.add({ name: 'job', value: job })]),
    ),
  );
}

export const storedJob = async (): Promise<unknown> => (await training.get('job'))?.value;

export function saveCheckpoint(stage: string, checkpoint: unknown): Promise<void> {
  const save = async (): Promise<void> => {
    if (await training.where('name').equals('job').count())
      await training.put({ name: `checkpoint ${stage}`, value: checkpoint });
  };
  return makingRoom(() => database.transaction('rw', training, save));
}

export const storedCheckpoint = async (stage: string): Promise<unknown> =>
  (await training.get(`checkpoint ${stage}`))?.value;

export const forgetJob = (): Promise<void> => training.clear();
