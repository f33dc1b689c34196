import { copied } from '../video/copy';
import type { Picture } from '../video/picture';
import type { FrameReader, Recording } from '../video/recording';

const MOST_FRAMES = 48;
const MOST_BYTES = 100e6;

/** The frames just before a paused one. Otherwise each step back would decode from a key frame. */
export class Trail {
  private readonly pictures = new Map<number, Picture>();
  /** Until a frame has been seen, they are taken to be 8-bit 4:2:0. */
  private frameBytes: number;
  /** The frame that it leads up to. */
  private end: number | undefined;
  private filling = false;

  constructor(private readonly recording: Pick<Recording, 'width' | 'height' | 'reader'>) {
    this.frameBytes = 1.5 * recording.width * recording.height;
  }

  private get length(): number {
    return Math.max(2, Math.min(MOST_FRAMES, Math.floor(MOST_BYTES / this.frameBytes)));
  }

  /** Hands over a frame's picture, if it is here. */
  take(frame: number): Picture | undefined {
    const picture = this.pictures.get(frame);
    this.pictures.delete(frame);
    return picture;
  }

  /** Keeps the frames before `end`, or none. */
  leadTo(end: number | undefined): void {
    this.end = end;
    for (const frame of this.pictures.keys()) if (!this.wants(frame)) this.take(frame)?.pixels.close();
    if (!this.filling) void this.fill();
  }

  private wants(frame: number): boolean {
    return this.end !== undefined && frame < this.end && frame >= Math.max(0, this.end - this.length);
  }

  private async fill(): Promise<void> {
    this.filling = true;
    let reader: FrameReader | undefined;
    try {
      while (this.end !== undefined) {
        let last = this.end - 1;
        while (this.pictures.has(last)) last--;
        // Every refill decodes from a key frame, so it waits until a third of the frames are used up.
        if (!this.wants(last) || this.end - 1 - last > (2 * this.length) / 3) break;
        reader ??= this.recording.reader();
        // A key frame's worth at a time, so that the nearest come first.
        const first = Math.max(0, this.end - this.length, reader.entryPoint(last));
        for (let frame = first; frame <= last && this.wants(last); frame++) {
          const picture = await reader.read(frame);
          const pixels = await copied(picture.pixels);
          this.frameBytes = Math.max(this.frameBytes, pixels.allocationSize());
          if (this.wants(frame) && !this.pictures.has(frame)) this.pictures.set(frame, { ...picture, pixels });
          else pixels.close();
        }
      }
    } catch {
      // A step back then decodes for itself, and tells of what is wrong.
    } finally {
      this.filling = false;
      reader?.close();
    }
  }
}
