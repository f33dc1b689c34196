import type { View } from '../player/player';
import { copied } from '../video/copy';
import { MAX_HOURS } from './clock';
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

/** A device has about four frames to lend, and sends nothing while they are all out. So the model is given a copy. */
async function copyOf(pixels: VideoFrame): Promise<VideoFrame> {
  // A frame that only the GPU can read has no format.
  return pixels.format ? copied(pixels.clone()) : pixels.clone();
}

/** Takes a device's frames to the screen and, once asked, to a recorder. The recorder never waits for the screen. */
export class Feed {
  private readonly reader: ReadableStreamDefaultReader<VideoFrame>;
  private next: { recorder: Recorder; begun(): void } | undefined;
  private recorder: Recorder | undefined;
  private hasEnded = false;
  private isShowing = false;

  constructor(
    frames: ReadableStream<VideoFrame>,
    /** It closes `pixels`. */
    private readonly show: (pixels: VideoFrame, time: number) => Promise<View>,
    private readonly tell: (moment: Moment) => void,
  ) {
    this.reader = frames.getReader();
  }

  /** From the next frame, which is time 0. `begun` is called before that is shown. */
  async record(recorder: Recorder, begun: () => void): Promise<void> {
    if (this.hasEnded) await recorder.finish();
    else this.next = { recorder, begun };
  }

  /** Settles when the frames end, and any recording is closed. */
  async run(): Promise<void> {
    let [time, stamp] = [0, undefined as number | undefined];
    try {
      for (let { value: pixels } = await this.reader.read(); pixels; { value: pixels } = await this.reader.read()) {
        // A device's clock can start again when its signal does.
        time += stamp === undefined ? 0 : Math.max(1e-3, (pixels.timestamp - stamp) / 1e6);
        stamp = pixels.timestamp;
        if (this.next) {
          time = 0;
          this.next.begun();
          [this.recorder, this.next] = [this.next.recorder, undefined];
        }
        await this.take(pixels, time);
      }
    } finally {
      this.hasEnded = true;
      await (this.recorder ?? this.next?.recorder)?.finish();
    }
  }

  stop(): void {
    void this.reader.cancel();
  }

  private async take(pixels: VideoFrame, time: number): Promise<void> {
    try {
      if (time > MAX_HOURS * 3600) throw new Error(`A live source can run for ${MAX_HOURS} hours.`);
      await this.recorder?.add(pixels, time);
      if (!this.isShowing) void this.present(await copyOf(pixels), time);
    } finally {
      pixels.close();
    }
  }

  private async present(pixels: VideoFrame, time: number): Promise<void> {
    const facts = { time, aspect: pixels.displayWidth / pixels.displayHeight, bytes: this.recorder?.bytes };
    this.isShowing = true;
    const view = await this.show(pixels, time).finally(() => (this.isShowing = false));
    if (!this.hasEnded) this.tell({ ...facts, view });
  }
}
