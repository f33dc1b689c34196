/** A stretch of a recording, in seconds. */
export interface Span {
  from: number;
  to: number;
}

const SHORTEST = 1;

/** A span of about `length` from `from`, moved and cut to lie within the recording. */
export function spanWithin(duration: number, from: number, length: number): Span {
  const fitted = Math.min(duration, Math.max(SHORTEST, length));
  const start = Math.max(0, Math.min(duration - fitted, from));
  return { from: start, to: start + fitted };
}

/** Magnified by `factor`, with the moment `pivot` staying where it is. */
export function zoomSpan({ from, to }: Span, duration: number, factor: number, pivot: number): Span {
  const zoomed = spanWithin(duration, 0, (to - from) / factor).to;
  return spanWithin(duration, pivot - ((pivot - from) * zoomed) / (to - from), zoomed);
}
