import { at, countWhile } from '../case/arrays';
import { joinTables } from '../case/frame-table';
import type { Expected, FrameReader, Recording } from './recording';

/** Recordings end to end, at the size of the first. */
export function joinRecordings(parts: readonly Recording[]): Recording {
  const first = at(parts, 0);
  if (parts.length === 1) return first;
  const starts = [0];
  for (const { table } of parts.slice(0, -1)) starts.push(at(starts, starts.length - 1) + table.times.length);

  const reader = (expected?: Expected): FrameReader => {
    // One decoder at a time, however many parts there are.
    let open: { part: number; reader: FrameReader } | undefined;
    const locate = (frame: number): [FrameReader, start: number] => {
      const part = countWhile(starts, (start) => start <= frame) - 1;
      if (open?.part !== part) {
        open?.reader.close();
        open = { part, reader: at(parts, part).reader(expected && ((frame) => expected(at(starts, part) + frame))) };
      }
      return [open.reader, at(starts, part)];
    };
    return {
      read(frame) {
        const [part, start] = locate(frame);
        return part.read(frame - start);
      },
      entryPoint(frame) {
        const [part, start] = locate(frame);
        return start + part.entryPoint(frame - start);
      },
      close: () => open?.reader.close(),
    };
  };
  const close = (): void => {
    for (const part of parts) part.close();
  };
  return {
    ...first,
    table: joinTables(parts.map((part) => part.table)),
    index: undefined,
    soundStart: undefined,
    reader,
    close,
  };
}
