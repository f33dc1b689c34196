import type { FrameTable } from '../case/frame-table';
import type { PacketIndex } from './packet-index';
import type { Picture } from './picture';

/** Where a case's frames come from. It is plain data, so each worker can open it for itself. */
export type Source =
  | { kind: 'videos'; files: File[]; index?: PacketIndex }
  | { kind: 'images'; files: File[]; rate: number }
  | { kind: 'practice'; seed: number }
  | { kind: 'none'; table: FrameTable; width: number; height: number };

export interface RecordingInfo {
  table: FrameTable;
  /** As displayed: turned upright, with square pixels. */
  width: number;
  height: number;
  codec: string;
  /** A single file's. Put in its `Source`, it spares the next opening a pass over every packet. */
  index?: PacketIndex;
  /** Where frame 0 lies on the file's own clock, if the file has sound. */
  soundStart?: number;
}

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
export function infoOf({ table, width, height, codec, index, soundStart }: Recording): RecordingInfo {
  return { table, width, height, codec, index, soundStart };
}
