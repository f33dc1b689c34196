import type { View } from '../player/player';
import type { Analyst } from '../player/readings';
import { MAX_HOURS } from './clock';
import type { Monitor } from './monitor';
import type { Recorder } from './recorder';

/** The frame on screen. */
export interface Moment {
  view: View;
  /** Seconds since the recording began or, before that, the preview. */
  time: number;
  aspect: number;
  /** Written so far, once frames are being recorded. */
  bytes?: number;
}

/** Takes a device's frames to the screen and, once asked, to a recorder. If those fall behind, the device drops frames. */
export class Feed {
  private readonly reader: ReadableStreamDefaultReader<VideoFrame>;
  private next: { recorder: Recorder; analyst?: Analyst } | undefined;
  private recorder: Recorder | undefined;
  private hasEnded = false;

  constructor(
    frames: ReadableStream<VideoFrame>,
    private readonly monitor: Monitor,
  ) {
    this.reader = frames.getReader();
  }

  /** From the next frame, which is time 0 for the recorder and the analyst alike. */
  async record(recorder: Recorder, analyst?: Analyst): Promise<void> {
    if (this.hasEnded) await recorder.finish();
    else this.next = { recorder, analyst };
  }

  /** Settles when the frames end, and any recording is closed. */
  async run(tell: (moment: Moment) => void): Promise<void> {
    let [time, stamp] = [0, undefined as number | undefined];
    try {
      for (let { value: pixels } = await this.reader.read(); pixels; { value: pixels } = await this.reader.read()) {
        // A device's clock can start again when its signal does.
        time += stamp === undefined ? 0 : Math.max(1e-3, (pixels.timestamp - stamp) / 1e6);
        stamp = pixels.timestamp;
        if (this.next) {
          time = 0;
          this.monitor.setAnalyst(this.next.analyst);
          [this.recorder, this.next] = [this.next.recorder, undefined];
        }
        await this.take(pixels, time, tell);
      }
    } finally {
      this.hasEnded = true;
      await (this.recorder ?? this.next?.recorder)?.finish();
    }
  }

  stop(): void {
    void this.reader.cancel();
  }

  private async take(pixels: VideoFrame, time: number, tell: (moment: Moment) => void): Promise<void> {
    try {
      if (time > MAX_HOURS * 3600) throw new Error(`A live source can run for ${MAX_HOURS} hours.`);
      await this.recorder?.add(pixels, time);
      const aspect = pixels.displayWidth / pixels.displayHeight;
      tell({ view: this.monitor.show(pixels, time), time, aspect, bytes: this.recorder?.bytes });
    } finally {
      pixels.close();
    }
  }
}
