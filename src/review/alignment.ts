/** Two operations on one axis, on which both start each phase together and the quicker waits for the other. */
import { type Interval, within } from '../case/intervals';
import { findLabel, type Label, ofKind } from '../case/vocabulary';
import { type Chronicle, chaptersOf, lengthOf, trackOf } from './chronicle';

/** Seconds `[start, end)` of the axis, which show a case from `time` on. */
export interface Piece extends Interval {
  time: number;
}

export interface AlignedPhase extends Interval {
  label: Label;
  /** In each case. */
  lengths: number[];
}

export interface Alignment {
  phases: AlignedPhase[];
  /** For each case. A phase that it returns to is put together. */
  pieces: Piece[][];
  length: number;
}

const twinOf = ({ labels }: Chronicle, { id, kind, name }: Label): Label | undefined =>
  labels.find((label) => label.id === id) ?? findLabel(ofKind(labels, kind), name);

/** The phases come in the first case's order, and those that only the other has go where it has them. */
function phaseOrder(chronicles: readonly Chronicle[]): Label[] {
  const order: Label[] = [];
  for (const chronicle of chronicles) {
    let place = 0;
    for (const label of new Set(chaptersOf(chronicle).map((chapter) => chapter.label))) {
      const known = order.findIndex((each) => twinOf(chronicle, each) === label);
      if (known < 0) order.splice(place, 0, label);
      place = 1 + (known < 0 ? place : known);
    }
  }
  return order;
}

export function align(chronicles: readonly Chronicle[]): Alignment {
  const alignment: Alignment = { phases: [], pieces: chronicles.map(() => []), length: 0 };
  for (const label of phaseOrder(chronicles)) {
    const start = alignment.length;
    const lengths = chronicles.map((chronicle, side) => {
      const twin = twinOf(chronicle, label);
      const spans = twin ? trackOf(chronicle, twin).present : [];
      let place = start;
      for (const span of spans) {
        const piece = { start: place, end: place + span.end - span.start, time: span.start };
        alignment.pieces[side]?.push(piece);
        place = piece.end;
      }
      return lengthOf(spans);
    });
    alignment.length += Math.max(...lengths);
    alignment.phases.push({ label, lengths, start, end: alignment.length });
  }
  return alignment;
}

/** The time in a case at a place on the axis. While it waits, that is the last moment that it showed. */
export function timeAt(pieces: readonly Piece[], place: number): { time: number; isWaiting: boolean } {
  const piece = pieces.findLast(({ start }) => start <= place);
  if (!piece) return { time: pieces[0]?.time ?? 0, isWaiting: true };
  return { time: piece.time + Math.min(place, piece.end - 1e-3) - piece.start, isWaiting: place >= piece.end };
}

/** A case's spans, on the axis. */
export function onAxis(pieces: readonly Piece[], spans: readonly Interval[]): Interval[] {
  return pieces.flatMap(({ start, end, time }) =>
    within(spans, [{ start: time, end: time + end - start }]).map((span) => ({
      start: span.start - time + start,
      end: span.end - time + start,
    })),
  );
}
