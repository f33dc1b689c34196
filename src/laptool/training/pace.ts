import { sleep } from '../../case/sleep';

// Playback may want every core, so training then takes a fifth of one.
const REST_FOR_EACH_MS = 4;
const LISTEN_MS = 40;

/** Lets a long job hear messages, stand still, and give way to playback. */
export class Pace {
  paused = false;
  yielding = false;
  private since = performance.now();

  async breathe(): Promise<void> {
    const worked = performance.now() - this.since;
    if (worked < LISTEN_MS) return;
    await sleep(this.yielding ? REST_FOR_EACH_MS * Math.min(worked, 1000) : 0);
    this.since = performance.now();
  }

  async waitOutPause(): Promise<void> {
    while (this.paused) await sleep(100);
  }
}
