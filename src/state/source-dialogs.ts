import type { Timing } from '../sources/image-series';
import type { Picked } from './cases';

/** What is asked on the way to a recording. Cancelling one leaves `done` uncalled. */
export type SourceDialog =
  | {
      kind: 'parts';
      picked: readonly Picked[];
      /** Those that the open case has already, which cannot be left out, with their lengths in seconds. */
      held?: ReadonlyMap<Picked, number>;
      done(order: readonly Picked[]): void;
    }
  | {
      kind: 'images';
      series: readonly File[];
      /** The names of the files that are not part of it. */
      strays: readonly string[];
      /** The open case's, if that is being changed. */
      timing?: Timing;
      done(timing: Timing): void;
    }
  | { kind: 'live' };
