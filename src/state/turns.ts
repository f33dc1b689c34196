/** Keys, commands and presses on the timeline keep their order, though an edit may have to wait for the seek before it. */
import { report } from './notices';
import { pendingSeek } from './playback';

const backlog: { work(): void; needsPlayhead: boolean }[] = [];

export const isInputWaiting = (): boolean => backlog.length > 0;

/** At once, unless it or something before it needs the playhead while that is on its way. */
export async function inTurn(work: () => void, needsPlayhead = false): Promise<void> {
  if (backlog.push({ work, needsPlayhead }) > 1) return;
  for (let next = backlog[0]; next; next = backlog[0]) {
    while (next.needsPlayhead && pendingSeek()) await pendingSeek();
    try {
      next.work();
    } catch (error) {
      report(error);
    }
    backlog.shift();
  }
}
