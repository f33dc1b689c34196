import { frameAt } from '../case/frame-table';
import type { Grid } from '../case/grid';
import type { Picture } from '../video/picture';
import type { FrameReader, Recording } from '../video/recording';
import type { Clock } from './clock';
import { frameAfter } from './pacing';
import { Trail } from './trail';

// Time for a frame to be analysed before it is due, within what a hardware decoder can spare.
const FRAMES_AHEAD = 8;
// How long a frame stays on screen before those behind it are decoded, so that scrubbing has the decoder to itself.
const REST_MS = 200;

export interface Decoded {
  frame: number;
  picture: Picture;
}

export interface ReelEvents {
  /** A sought frame has become `shown`. */
  landed(): void;
  queued(): void;
  failed(error: unknown): void;
}

/** The frame on screen, and the next few, decoded ahead. It owns their pictures. */
export class Reel {
  shown: Decoded | undefined;
  ahead: Decoded[] = [];
  /** The frame that a seek is on its way to. */
  sought: number | undefined;
  private readonly reader: FrameReader;
  private readonly trail: Trail;
  private resting: ReturnType<typeof setTimeout> | undefined;
  private state: 'idle' | 'decoding' | 'stuck' | 'closed' = 'idle';

  constructor(
    private readonly recording: Recording,
    private readonly grid: Grid,
    private readonly clock: Clock,
    private readonly events: ReelEvents,
  ) {
    this.reader = recording.reader();
    this.trail = new Trail(recording);
  }

  seek(frame: number): void {
    if (this.stepsBackTo(frame) || this.stepsOnTo(frame)) {
      this.events.landed();
      return;
    }
    if (frame !== (this.sought ?? this.shown?.frame ?? 0) - 1) this.trail.leadTo(undefined);
    this.sought = frame;
    this.discardAhead();
  }

  /** Shows the last decoded frame up to `frame`. Says whether that is a new one. */
  advanceTo(frame: number): boolean {
    const before = this.shown;
    while (this.ahead[0] && this.ahead[0].frame <= frame) this.show(this.ahead.shift());
    void this.decode();
    return this.shown !== before;
  }

  /** For when the frames ahead are no longer the ones that will be needed. */
  discardAhead(): void {
    for (const { picture } of this.ahead.splice(0)) picture.pixels.close();
    if (this.state === 'stuck') this.state = 'idle';
    void this.decode();
  }

  close(): void {
    this.state = 'closed';
    this.discardAhead();
    this.show(undefined);
    this.trail.leadTo(undefined);
    this.reader.close();
  }

  private show(decoded: Decoded | undefined): void {
    this.shown?.picture.pixels.close();
    this.shown = decoded;
    this.awaitRest();
  }

  private awaitRest(): void {
    clearTimeout(this.resting);
    if (!this.shown) return;
    if (this.clock.running) this.trail.leadTo(undefined);
    this.resting = setTimeout(
      () => (this.clock.running || this.sought !== undefined ? this.awaitRest() : this.trail.leadTo(this.shown?.frame)),
      REST_MS,
    );
  }

  private stepsOnTo(frame: number): boolean {
    const isHeld = this.sought === undefined && [this.shown, ...this.ahead].some((decoded) => decoded?.frame === frame);
    if (isHeld) this.advanceTo(frame);
    return isHeld;
  }

  /** Says whether `frame` was the one before, and at hand. */
  private stepsBackTo(frame: number): boolean {
    const { shown } = this;
    const picture = this.sought === undefined && shown?.frame === frame + 1 && this.trail.take(frame);
    if (!shown || !picture) return false;
    this.ahead.unshift(shown);
    for (const { picture: beyond } of this.ahead.splice(FRAMES_AHEAD)) beyond.pixels.close();
    this.shown = { frame, picture };
    this.trail.leadTo(frame);
    return true;
  }

  private get last(): Decoded | undefined {
    return this.ahead.at(-1) ?? this.shown;
  }

  private upcoming(): number | undefined {
    const { table } = this.recording;
    const last = this.last?.frame;
    if (last === undefined || last === table.times.length - 1 || this.ahead.length >= FRAMES_AHEAD) return undefined;
    const planned = frameAfter(table, this.grid, last, this.clock.rate);
    const due = frameAt(table, this.clock.time());
    if (due <= planned) return planned;
    // Decoding has fallen behind. The clock does not wait, so leap, to a key frame if there is one.
    const entry = this.reader.entryPoint(due);
    return entry > last ? entry : due;
  }

  private async decode(): Promise<void> {
    while (this.state === 'idle') {
      const { sought, last } = this;
      const frame = sought ?? this.upcoming();
      if (frame === undefined) return;
      this.state = 'decoding';
      const outcome = await this.reader.read(frame).then(
        (picture) => ({ picture }),
        (error: unknown) => ({ error }),
      );
      const superseded = this.sought !== sought || (sought === undefined && this.last?.frame !== last?.frame);
      if (this.state !== 'decoding') return 'picture' in outcome ? outcome.picture.pixels.close() : undefined;
      this.state = 'idle';
      if (!superseded) this.sought = undefined;

      if ('error' in outcome) {
        if (superseded) continue;
        this.state = 'stuck';
        this.events.failed(outcome.error);
      } else if (sought !== undefined) {
        // Shown even if the pointer has moved on, so that scrubbing always shows something.
        this.show({ frame, ...outcome });
        this.events.landed();
      } else if (superseded) outcome.picture.pixels.close();
      else {
        this.ahead.push({ frame, ...outcome });
        this.events.queued();
      }
    }
  }
}
