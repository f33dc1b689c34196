import { at, countWhile } from '../case/arrays';
import { type Interval, itemAt, union } from '../case/intervals';
import { type Key, nextKeyFrame, type PacketIndex } from './packet-index';
import { missingPicture, type Orientation, type Picture, type Size } from './picture';
import type { Expected, FrameReader } from './recording';
import { obstacleIn } from './refusal';

/** One pass of a decoder, forwards from a key frame. */
export interface Run {
  /** Whether it is quicker to carry on to `frame` than to start again from its `key`. */
  reaches(frame: number, key: Key): boolean;
  take(frame: number): Promise<VideoFrame>;
  /** After a failure, the frame at which it began, if beginning earlier may mend it. */
  falseStart?(): number | undefined;
  close(): void;
}

/** A second try is `careful`: it takes the slower and surer way. */
export type Decoder = (index: PacketIndex, key: Key, how: { careful: boolean; expected?: Expected }) => Promise<Run>;

/** Its size is as displayed. */
export interface Track extends Size {
  /** Of its file, for messages. */
  name: string;
  decoder: Decoder;
  orientation: Orientation;
}

export interface IndexedTrack extends Track {
  index: PacketIndex;
  codec: string;
  hasSound?: boolean;
  close(): void;
}

/** Decodes exact frames, carrying on from the last read unless a key frame is nearer. */
export class TrackReader implements FrameReader {
  private run: Run | undefined;
  private damaged: Interval[];
  /** The index's, less those at which the decoder turned out unable to begin. */
  private keys: Key[];
  private closed = false;

  constructor(
    private readonly track: Track,
    private readonly index: PacketIndex,
    private readonly expected?: Expected,
  ) {
    this.damaged = index.lost;
    this.keys = index.keys;
  }

  async read(frame: number): Promise<Picture> {
    for (const careful of itemAt(this.damaged, frame) ? [] : [false, true]) {
      try {
        return { pixels: await this.decode(frame, careful), orientation: this.track.orientation };
      } catch (cause) {
        this.run?.close();
        this.run = undefined;
        const obstacle = this.closed ? 'was closed.' : obstacleIn(cause);
        if (obstacle) throw new Error(`${this.track.name} ${obstacle}`, { cause });
        if (careful) this.damaged = union([...this.damaged, { start: frame, end: nextKeyFrame(this.index, frame) }]);
      }
    }
    return missingPicture(itemAt(this.damaged, frame) as Interval);
  }

  entryPoint(frame: number): number {
    return Math.max(0, this.keyFor(frame).frame);
  }

  close(): void {
    this.closed = true;
    this.run?.close();
  }

  private keyFor(frame: number): Key {
    return at(this.keys, countWhile(this.keys, (key) => key.frame <= frame) - 1);
  }

  private async decode(frame: number, careful: boolean): Promise<VideoFrame> {
    const key = this.keyFor(frame);
    if (!this.run?.reaches(frame, key)) {
      this.run?.close();
      this.run = await this.track.decoder(this.index, key, { careful, expected: this.expected });
    }
    if (this.closed) throw new Error('It was closed meanwhile.');
    const { run } = this;
    return run.take(frame).catch((error: unknown) => {
      const start = careful && !this.closed ? run.falseStart?.() : undefined;
      if (start !== key.frame || key === this.keys[0]) throw error;
      run.close();
      this.keys = this.keys.filter((each) => each !== key);
      return this.decode(frame, careful);
    });
  }
}
