/** Moving a case's labels with its files. */
import type { CaseDocument, Note } from '../case/document';
import { type FrameTable, secondsCovered } from '../case/frame-table';
import { byStart, type Interval, itemAt, overlapping, within } from '../case/intervals';
import type { Run } from '../case/lanes';
import { boxAt, byObjectAndFrame, keyFrameOf, keyFramesOf, type SceneGraph } from '../case/scene-graph';
import type { RecordingFacts } from '../formats/schemas';

export type Part = NonNullable<RecordingFacts['parts']>[number];

/** Frames that stay together, and how far they go. */
export interface Move extends Interval {
  by: number;
}

/** Each part with its frames on the timeline. */
export function placed(parts: readonly Part[]): (Part & Interval)[] {
  let end = 0;
  return parts.map((part) => {
    end += part.frames;
    return { ...part, start: end - part.frames, end };
  });
}

/** `after` may have more parts than `before`, and must have all of those. */
export function movesBetween(before: readonly Part[], after: readonly Part[]): Move[] {
  const moves: Move[] = [];
  for (const { fingerprint, frames, start, end } of placed(before)) {
    const twin = placed(after).find((part) => part.fingerprint === fingerprint);
    if (twin?.frames !== frames)
      throw new Error('A file no longer has the frames that were labelled, so the case was left as it is.');
    const last = moves.at(-1);
    if (last?.by === twin.start - start) last.end = end;
    else moves.push({ start, end, by: twin.start - start });
  }
  return moves;
}

export const movedFrame = (moves: readonly Move[], frame: number): number => frame + (itemAt(moves, frame)?.by ?? 0);

/** An item's pieces, still where they were. All but the first need ids of their own. */
function cut<Item extends Interval & { id: string }>(item: Item, moves: readonly Move[]): Item[] {
  const pieces = within([item], overlapping(moves, item));
  return pieces.length > 1
    ? pieces.map((piece, index) => (index ? { ...piece, id: crypto.randomUUID() } : piece))
    : [item];
}

function shifted<Item extends Interval>(pieces: readonly Item[], moves: readonly Move[]): Item[] {
  return pieces
    .map((piece) => {
      const start = movedFrame(moves, piece.start);
      return { ...piece, start, end: start + piece.end - piece.start };
    })
    .sort(byStart);
}

/** Like items that meet at a join become one, so that going back to an earlier order mends what was cut. */
function mended<Item extends Interval>(items: Item[], moves: readonly Move[], kindOf: (item: Item) => string): Item[] {
  const joins = new Set(moves.map(({ start, by }) => start + by));
  const whole: Item[] = [];
  for (const item of items) {
    const before = joins.has(item.start)
      ? whole.find((other) => other.end === item.start && kindOf(other) === kindOf(item))
      : undefined;
    if (before) before.end = item.end;
    else whole.push({ ...item });
  }
  return whole;
}

function movedGraph({ objects, relations, keyFrames }: SceneGraph, moves: readonly Move[]): SceneGraph {
  const pieces = new Map(objects.map((object) => [object.id, cut(object, moves)]));
  const pieceAt = (id: string, frame: number): string => itemAt(pieces.get(id) ?? [], frame)?.id ?? id;
  const boxes = [...pieces].flatMap(([id, own]) =>
    own.flatMap((piece) => {
      const { start, end } = piece;
      const keys = keyFramesOf(keyFrames, id).map(({ frame }) => frame);
      // A box on its way to a key frame outside the piece gets one at the piece's edge.
      const edges = [keys.some((key) => key < start) ? start : [], keys.some((key) => key >= end) ? end - 1 : []];
      const frames = new Set([...keys.filter((key) => key >= start && key < end), ...edges.flat()]);
      return [...frames].flatMap((frame) => {
        const box = boxAt(keyFrames, id, frame);
        return box ? [keyFrameOf(piece.id, movedFrame(moves, frame), box)] : [];
      });
    }),
  );
  const links = relations
    .flatMap((relation) => cut(relation, moves))
    .map((link) => ({ ...link, from: pieceAt(link.from, link.start), to: pieceAt(link.to, link.start) }));
  return {
    objects: shifted([...pieces.values()].flat(), moves),
    relations: shifted(links, moves),
    keyFrames: boxes.sort(byObjectAndFrame),
  };
}

/** Every picture keeps its labels, notes, objects and boxes. What spans a join that is parted is cut in two. */
export function movedDocument(document: CaseDocument, moves: readonly Move[]): CaseDocument {
  const movedRuns = (runs: readonly Run[]): Run[] =>
    mended(shifted(within(runs, moves), moves), moves, ({ value, origin }) => `${origin} ${value}`);
  const notes = document.notes.flatMap((note) => cut(note, moves));
  return {
    ...document,
    ...movedGraph(document, moves),
    notes: mended<Note>(shifted(notes, moves), moves, ({ text }) => text),
    safety: document.safety.map((view) =>
      view.frame === null ? view : { ...view, frame: movedFrame(moves, view.frame) },
    ),
    lanes: Object.fromEntries(Object.entries(document.lanes).map(([key, runs]) => [key, movedRuns(runs)])),
  };
}

/** Each part's length in seconds. */
export const partLengths = (parts: readonly Part[], table: FrameTable): number[] =>
  placed(parts).map((part) => secondsCovered(table, [part]));

/** The fingerprint of each of a recording's files, in order. */
export const partMarks = ({ parts, fingerprint }: RecordingFacts): string[] =>
  parts?.map((part) => part.fingerprint) ?? [fingerprint];
