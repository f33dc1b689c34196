/** One queue for work on clips' pictures. Unlike a job, a task is not cancelled by the next, or by opening a case. */
import { proxy } from 'comlink';
import PQueue from 'p-queue';
import { report, secondsLeftSince } from '../notices';
import { type Task, useTeach } from './store';

/** For a worker to call. It throws once the task is cancelled, which ends the work. */
export type Progressed = (share: number) => void;

const queue = new PQueue({ concurrency: 1 });

export const tasksDone = (): Promise<void> => queue.onIdle();

/** Says whether it was finished. A failure is reported. */
export async function runTask(text: string, work: (progressed: Progressed) => Promise<void>): Promise<boolean> {
  const [id, running] = [crypto.randomUUID(), new AbortController()];
  const remove = (): void => useTeach.setState(({ tasks }) => ({ tasks: tasks.filter((task) => task.id !== id) }));
  const tell = (news: Partial<Task>): void =>
    useTeach.setState(({ tasks }) => ({ tasks: tasks.map((task) => (task.id === id ? { ...task, ...news } : task)) }));
  const cancel = (): void => {
    running.abort();
    remove();
  };
  useTeach.setState(({ tasks }) => ({ tasks: [...tasks, { id, text, cancel }] }));
  try {
    await queue.add(() => {
      const began = performance.now();
      const progressed: Progressed = (share) => {
        running.signal.throwIfAborted();
        tell({ share, secondsLeft: secondsLeftSince(began, share) });
      };
      progressed(0);
      return work(proxy(progressed));
    });
    return true;
  } catch (error) {
    if (!running.signal.aborted) report(error);
    return false;
  } finally {
    cancel();
  }
}
