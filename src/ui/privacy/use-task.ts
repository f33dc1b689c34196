import { useEffect, useState } from 'react';
import { messageOf } from '../../case/errors';
import { secondsLeftSince } from '../../state/notices';
import type { Progress } from '../../storage/backup';

export type Task<Result> = (progressOf: (step: string) => Progress) => Promise<Result>;

export interface TaskState<Result> {
  /** Of this very task, and never of one before it. */
  result?: Result;
  /** The last that any gave, to show meanwhile. */
  latest?: Result;
  fault?: string;
  step?: { text: string; share: number; secondsLeft?: number };
}

/** Runs `task`, and gives it up when it changes or the component goes. */
export function useTask<Result>(task: Task<Result> | undefined): TaskState<Result> {
  const [state, setState] = useState<TaskState<Result> & { task?: Task<Result> }>({});
  useEffect(() => {
    const running = new AbortController();
    const { signal } = running;
    const tell = (news: TaskState<Result>): void => {
      if (!signal.aborted) setState(({ latest }) => ({ task, latest: news.result ?? latest, ...news }));
    };
    const progressOf = (text: string): Progress => {
      const began = performance.now();
      return {
        signal,
        progressed(share) {
          tell({
            step: { text, share, secondsLeft: secondsLeftSince(began, share) },
          });
        },
      };
    };
    task?.(progressOf).then(
      (result) => tell({ result }),
      (error: unknown) => tell({ fault: messageOf(error) }),
    );
    return () => running.abort();
  }, [task]);
  return state.task === task ? state : { latest: state.latest };
}
