import type { FrameTable } from '../case/frame-table';
import type { Interval } from '../case/intervals';
import type { Picture } from './picture';
import type { SourceIndex } from './source-index';

/** Where a case's frames come from. It is plain data, so each worker can open it for itself. */
export type Source =
  | { kind: 'videos'; files: File[]; index?: SourceIndex }
  | { kind: 'images'; files: File[]; rate: number; table?: FrameTable }
  | { kind: 'practice'; seed: number }
  | { kind: 'none'; table: FrameTable; width: number; height: number };

export interface RecordingInfo {
  table: FrameTable;
  /** As displayed: turned upright, with square pixels. */
  width: number;
  height: number;
  codec: string;
  /** Of several files, how many frames each has. */
  partFrames?: number[];
  /** Put in the `Source`, it spares the next opening a pass over every packet. */
  index?: SourceIndex;
  /** Where frame 0 lies on the file's own clock, if the file has sound. */
  soundStart?: number;
  /** Of several files, each one's `soundStart`. */
  partSoundStarts?: (number | undefined)[];
}

export interface RecordingEvents {
  /** How much of the opening is done. */
  progressed(share: number): unknown;
  /** A picture to look at, if opening takes a while. */
  previewed(image: Blob): unknown;
  /** A reader has met a stretch without pictures. The read waits for this. */
  damaged(span: Interval, indexId?: string): unknown;
}

export type Opening = Partial<RecordingEvents> & { signal?: AbortSignal };

/** Reads any frame, and rising ones fastest. One read at a time. */
export interface FrameReader {
  read(frame: number): Promise<Picture>;
  /** The latest frame, up to `frame`, that can be read without decoding others first. */
  entryPoint(frame: number): number;
  close(): void;
}

/** Whether a frame is likely to be read. The others may go undecoded, and are then slow to read, but still exact. */
export type Expected = (frame: number) => boolean;

export interface Recording extends RecordingInfo {
  reader(expected?: Expected): FrameReader;
  close(): void;
}

/** A reader for frames that each stand alone. */
export function independentReader(read: (frame: number) => Promise<Picture>): FrameReader {
  return { read, entryPoint: (frame) => frame, close: () => {} };
}

/** The part of a recording that can be sent between threads. */
export function infoOf(recording: Recording): RecordingInfo {
  const { table, width, height, codec, partFrames, index, soundStart, partSoundStarts } = recording;
  return { table, width, height, codec, partFrames, index, soundStart, partSoundStarts };
}
