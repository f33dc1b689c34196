import { at, countWhile } from '../case/arrays';
import { joinTables } from '../case/frame-table';
import { fitted } from './fit';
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
    const partOf = (frame: number): number => countWhile(starts, (start) => start <= frame) - 1;
    const readerOf = (part: number): FrameReader =>
      at(parts, part).reader(expected && ((frame) => expected(at(starts, part) + frame)));
    return {
      async read(frame) {
        const part = partOf(frame);
        const start = at(starts, part);
        if (open?.part !== part) {
          open?.reader.close();
          open = { part, reader: readerOf(part) };
        }
        const picture = fitted(await open.reader.read(frame - start), at(parts, part), first);
        const { damage } = picture;
        return damage ? { ...picture, damage: { start: start + damage.start, end: start + damage.end } } : picture;
      },
      entryPoint(frame) {
        const part = partOf(frame);
        // A reader costs nothing until it reads, and the open one may be in the middle of that.
        return at(starts, part) + readerOf(part).entryPoint(frame - at(starts, part));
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
    partFrames: parts.map((part) => part.table.times.length),
    soundStart: undefined,
    partSoundStarts: parts.map((part) => part.soundStart),
    reader,
    close,
  };
}
