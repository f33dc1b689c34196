import { messageOf } from '../case/errors';
import type { Progress } from '../storage/backup';
import { useApp } from './store';

const HINT_MS = 5000;
let hintTimer: ReturnType<typeof setTimeout> | undefined;

export function report(error: unknown): void {
  useApp.setState({ problem: messageOf(error) });
}

/** A passing word on what just happened, or on why nothing did. */
export function hint(text: string): void {
  useApp.setState({ hint: text });
  clearTimeout(hintTimer);
  hintTimer = setTimeout(() => useApp.setState({ hint: undefined }), HINT_MS);
}

/** Of work that `began` by `performance.now()`. Nothing, until there is enough to go by. */
export function secondsLeftSince(began: number, share: number): number | undefined {
  const seconds = (performance.now() - began) / 1000;
  return seconds > 1 && share > 0 ? seconds * (1 / share - 1) : undefined;
}

/** Shows `text` with progress and Cancel while `work` runs, and reports its failure. A later job cancels this one. */
export async function runJob(text: string, work: (progress: Progress) => Promise<void>): Promise<void> {
  const { job } = useApp.getState();
  job?.cancel();
  if (job) hint(`${job.text} was stopped before its end.`);
  const controller = new AbortController();
  const { signal } = controller;
  const cancel = (): void => {
    controller.abort();
    useApp.setState({ job: undefined });
  };
  const began = performance.now();
  const progressed = (share: number): void => {
    if (!signal.aborted)
      useApp.setState({
        job: { text, cancel, share, secondsLeft: secondsLeftSince(began, share) },
      });
  };
  useApp.setState({ job: { text, cancel }, problem: undefined });
  await work({ signal, progressed }).catch((error: unknown) => signal.aborted || report(error));
  if (!signal.aborted) useApp.setState({ job: undefined });
}

/** What a job gives, unless it fails or is cancelled. */
export async function jobResult<Result>(
  text: string,
  work: (progress: Progress) => Promise<Result>,
): Promise<Result | undefined> {
  let result: Result | undefined;
  await runJob(text, async (progress) => {
    const outcome = await work(progress);
    if (!progress.signal.aborted) result = outcome;
  });
  return result;
}
