import { at } from '../case/arrays';
import { messageOf } from '../case/errors';
import { type FrameTable, frameAt, timeOf } from '../case/frame-table';
import { GRID_SPACING, Grid } from '../case/grid';
import type { Interval } from '../case/intervals';
import type { FrameReading } from '../case/reading';
import { drawPicture } from '../video/picture';
import type { Recording } from '../video/recording';
import { Clock } from './clock';
import { HeatPainter, type HeatStyle } from './heat';
import { nearest, nextToAnalyse } from './pacing';
import { type Analyst, Readings } from './readings';
import { Reel } from './reel';

/** What is on screen. */
export interface View {
  frame: number;
  playing: boolean;
  /** The frame's own reading or, while playing, a neighbour's. */
  reading?: Omit<FrameReading, 'maps'>;
  /** Whether `reading` is near enough for its maps and peaks to be shown. */
  mapped: boolean;
}

export interface PlayerEvents {
  viewed(view: View): void;
  failed(message: string): void;
}

function sayDamaged(pen: OffscreenCanvasRenderingContext2D): void {
  const { width, height } = pen.canvas;
  pen.font = `${width / 36}px system-ui, sans-serif`;
  pen.textAlign = 'center';
  pen.fillStyle = '#9aa4b2';
  pen.fillText('The recording is damaged here. Later frames keep their numbers.', width / 2, height / 2);
}

/** Shows a recording by the clock. Each picture and its maps are drawn together, so they cannot drift apart. */
export class Player {
  private readonly clock = new Clock();
  private readonly heat = new HeatPainter();
  private readonly table: FrameTable;
  private readonly grid: Grid;
  private readonly reel: Reel;
  private pen: OffscreenCanvasRenderingContext2D | undefined;
  private readings: Readings | undefined;
  private style: HeatStyle = { colours: [], opacity: 0 };
  private playing = false;
  private loop: Interval | undefined;
  private animation = 0;
  private landedOn: number | undefined;
  private readonly awaitingLanding: ((frame: number) => void)[] = [];

  constructor(
    private readonly recording: Recording,
    private readonly events: PlayerEvents,
  ) {
    this.table = recording.table;
    this.grid = new Grid(this.table);
    this.reel = new Reel(recording, this.grid, this.clock, {
      landed: () => this.settle(),
      queued: () => this.analyse(),
      failed: (error) => {
        this.pause();
        events.failed(messageOf(error));
      },
    });
    this.reel.seek(0);
  }

  /** Draws at the size shown, in device pixels, but no larger than the recording. */
  showOn(canvas: OffscreenCanvas, shownWidth: number): void {
    const { width, height } = this.recording;
    canvas.width = Math.max(1, Math.min(width, Math.round(shownWidth)));
    canvas.height = Math.max(1, Math.round((canvas.width * height) / width));
    // Firefox throws if a canvas that came from the page is asked twice.
    if (this.pen?.canvas !== canvas) this.pen = canvas.getContext('2d', { alpha: false }) ?? undefined;
    this.draw();
  }

  setAnalyst(analyst: Analyst): void {
    this.readings?.close();
    this.readings = new Readings(analyst);
    this.draw();
    this.analyse();
  }

  setStyle(style: HeatStyle): void {
    this.style = style;
    this.draw();
  }

  setRate(rate: number): void {
    this.clock.set({ rate });
    this.reel.discardAhead();
  }

  /** Plays an interval over and over, until given nothing. */
  setLoop(loop: Interval | undefined): void {
    this.loop = loop;
    if (!loop) return;
    this.playing = true;
    this.seek(loop.start);
  }

  togglePlaying(): void {
    if (this.playing) this.pause();
    else this.play();
  }

  seek(frame: number): void {
    this.clock.set({ running: false });
    this.reel.seek(Math.max(0, Math.min(this.table.times.length - 1, frame)));
  }

  /** Pauses, and moves by whole frames. */
  step(frames: number): void {
    this.playing = false;
    this.seek(this.destination + frames);
  }

  skip(seconds: number): void {
    const frame = frameAt(this.table, at(this.table.times, this.destination) + seconds);
    this.seek(frame === this.destination ? frame + Math.sign(seconds) : frame);
  }

  /** The frame on screen, once any seek has got there. */
  landed(): Promise<number> {
    if (this.reel.sought === undefined) return Promise.resolve(this.destination);
    return new Promise((resolve) => this.awaitingLanding.push(resolve));
  }

  close(): void {
    this.announceLanding();
    cancelAnimationFrame(this.animation);
    this.readings?.close();
    this.readings = undefined;
    this.reel.close();
    this.recording.close();
  }

  private get destination(): number {
    return this.reel.sought ?? this.reel.shown?.frame ?? 0;
  }

  private play(): void {
    this.playing = true;
    this.seek(this.destination === this.table.times.length - 1 ? 0 : this.destination);
  }

  private pause(): void {
    this.playing = false;
    this.settle();
  }

  /** Starts the clock afresh from the frame on screen. */
  private settle(): void {
    const { shown, sought } = this.reel;
    this.clock.set({ time: at(this.table.times, shown?.frame ?? 0), running: this.playing && sought === undefined });
    if (this.readings) this.readings.latest = undefined;
    cancelAnimationFrame(this.animation);
    this.draw();
    this.landedOn = shown?.frame;
    this.analyse();
    if (sought === undefined) this.announceLanding();
    this.tick();
  }

  private announceLanding(): void {
    for (const resolve of this.awaitingLanding.splice(0)) resolve(this.destination);
  }

  private tick(): void {
    if (!this.clock.running) return;
    const time = this.clock.time();
    if (this.loop && time >= timeOf(this.table, this.loop.end)) {
      this.seek(this.loop.start);
      return;
    }
    if (time >= this.table.duration) {
      this.playing = false;
      this.seek(Infinity);
      return;
    }
    this.animation = requestAnimationFrame(() => this.tick());
    if (this.reel.advanceTo(frameAt(this.table, time))) this.draw();
    // Not within a loop, which could be all damage and never rest.
    const damage = this.reel.shown?.picture.damage;
    if (damage && !this.loop) this.skipTo(damage.end);
  }

  private skipTo(frame: number): void {
    this.playing = frame < this.table.times.length;
    this.seek(frame);
  }

  /** Hands the analyst its next frame. One that is paused on, or landed on, is always analysed in full. */
  private analyse(): void {
    const { readings, playing, reel } = this;
    if (!readings || readings.busy || !reel.shown || reel.sought !== undefined) return;
    const lacksOwn = (!playing || reel.shown.frame === this.landedOn) && readings.lacks(reel.shown.frame, true);
    const waiting = reel.ahead.map(({ frame }) => frame).filter((frame) => readings.lacks(frame, false));
    const cost = playing ? (readings.cost / 1000) * this.clock.rate : 0;
    const frame = nextToAnalyse(this.table, this.grid, waiting, {
      now: this.clock.time(),
      cost,
      underWay: readings.underWay,
    });
    const decoded = lacksOwn ? reel.shown : reel.ahead.find((candidate) => candidate.frame === frame);
    if (!decoded) return;
    // With time to spare, a grid frame fetches any that were missed before it, which ends provisional readings at once.
    const mends = this.grid.has(decoded.frame) && cost <= GRID_SPACING / 2 && this.clock.rate <= 2;
    readings.request(decoded, !lacksOwn && !mends && (playing || this.clock.rate > 1)).then(
      () => {
        // While playing too: an image of a sparse sequence stays up for seconds.
        if (this.reel.shown?.frame === decoded.frame) this.draw();
        this.analyse();
      },
      (error: unknown) => readings === this.readings && this.events.failed(messageOf(error)),
    );
    this.analyse();
  }

  private draw(): void {
    const { pen, playing, readings } = this;
    const { shown } = this.reel;
    if (!shown) return;
    const near = playing ? nearest(this.table, shown.frame, (frame) => readings?.of(frame)) : readings?.of(shown.frame);
    if (pen) {
      drawPicture(pen, shown.picture);
      if (shown.picture.damage) sayDamaged(pen);
      else if (near) this.heat.paint(pen, near, this.style);
    }
    const reading = near ?? (playing && readings?.latest ? { ...readings.latest, provisional: true } : undefined);
    const summary = reading && { ...reading, maps: undefined };
    this.events.viewed({ frame: shown.frame, playing, reading: summary, mapped: near !== undefined });
  }
}
