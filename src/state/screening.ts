/** Screening the open case for views outside the body and for the scope's rim: in the background, or at once for an export. */
import { messageOf } from '../case/errors';
import { OUTSIDE_LANE } from '../case/lanes';
import { sleep } from '../case/sleep';
import { ALL_SAFEGUARDS, type Concealment, concealmentOf, type Safeguards } from '../privacy/concealment';
import { blocksLacking, framesOfBlock, newScreening, type Screening, withBlock } from '../privacy/screening';
import type { Progress } from '../storage/backup';
import { sweepOutbox } from '../storage/outbox';
import { keepBlock, recallScreening } from '../storage/screenings';
import { startPrivacyWorker } from '../workers/start';
import { report } from './notices';
import { decidedRuns } from './selectors';
import { type AppState, useApp } from './store';

export const privacyWorker = startPrivacyWorker(report);

const app = useApp.getState;

// Long enough for the first picture and its maps to come first.
const START_MS = 1500;
const POLL_MS = 250;
// While the tools are being analysed, screening rests this many times as long as it works.
const REST = 4;

let recalled: Promise<unknown> = Promise.resolve();
let background: AbortController | undefined;

async function screen(index: number): Promise<void> {
  const { screening, current } = app();
  if (!screening || !current || screening.blocks[index]) return;
  const block = await privacyWorker.screen(framesOfBlock(screening, index));
  const now = app().screening;
  if (now?.grid !== screening.grid) return;
  useApp.setState({ screening: withBlock(now, index, block) });
  void keepBlock(current.recording.fingerprint, screening, index, block);
}

const isBusy = ({ playing, cover, job, dialog }: AppState): boolean =>
  playing || cover !== undefined || job !== undefined || ['pictures', 'masks', 'live'].includes(dialog?.kind ?? '');

async function screenAll(signal: AbortSignal): Promise<void> {
  await Promise.all([recalled, sleep(START_MS)]);
  const lacking = (app().screening?.blocks ?? []).flatMap((block, index) => (block ? [] : index));
  let spent = 0;
  for (const [done, index] of lacking.entries()) {
    while (isBusy(app()) && !signal.aborted) await sleep(POLL_MS);
    if (signal.aborted) return;
    const began = performance.now();
    await screen(index);
    if (app().sweeping) await sleep(REST * (performance.now() - began));
    spent += (performance.now() - began) / 1000;
    if (!signal.aborted) useApp.setState({ screeningRun: { secondsLeft: spent * (lacking.length / (done + 1) - 1) } });
  }
}

export function setScreening(on: boolean): void {
  background?.abort();
  background = new AbortController();
  const { signal } = background;
  useApp.setState({ screeningRun: on ? {} : undefined });
  if (!on) return;
  screenAll(signal).catch((error: unknown) => {
    if (signal.aborted) return;
    setScreening(false);
    report(`The search for views outside the body stopped. ${messageOf(error)}`);
  });
}

async function follow(): Promise<void> {
  const { current } = app();
  const watched = current?.source.kind === 'none' ? undefined : current;
  useApp.setState({ screening: undefined });
  await privacyWorker.use(watched?.source);
  if (!watched) return;
  const screening = await recallScreening(watched.recording.fingerprint, newScreening(watched.table));
  if (app().current?.visit === watched.visit) useApp.setState({ screening });
}

export function watchScreening(): void {
  sweepOutbox().catch(() => {});
  useApp.subscribe(({ current }, before) => {
    if (current?.visit === before.current?.visit) return;
    recalled = follow();
    setScreening(current !== undefined);
  });
}

/** Screens what must be known before `frames` are shown to others, and gives the screening as it then is. */
export async function screenFor(frames: readonly number[], { signal, progressed }: Progress): Promise<Screening> {
  const latest = (): Screening => {
    const { screening } = app();
    signal.throwIfAborted();
    if (!screening) throw new Error('This case has no recording, so it has no pictures.');
    return screening;
  };
  await recalled;
  const lacking = blocksLacking(latest(), frames);
  for (const [done, index] of lacking.entries()) {
    signal.throwIfAborted();
    progressed(done / lacking.length);
    await screen(index);
  }
  return latest();
}

/** What to hide of the open case, for `conceal`. */
export function concealmentIn(
  state: AppState,
  screening: Screening,
  safeguards: Safeguards = ALL_SAFEGUARDS,
): Concealment {
  return concealmentOf(screening, decidedRuns(state, OUTSIDE_LANE), state.history.document.masks, safeguards);
}
