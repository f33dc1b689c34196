import { at } from '../../case/arrays';
import { GRID_SPACING } from '../../case/grid';
import { countOf, type Example, type LabelledCase } from './examples';

const FOLDS = 5;
// A stretch is held out of each minute, up to this many.
const MOST_HELD_STRETCHES = 3;
// A window is a second long, and frames that near are all but the same picture.
const GAP_SECONDS = 2;

export interface Split {
  by: 'case' | 'time';
  training: Example[];
  validation: Example[];
}

/** One recording's examples, less those near a held-out one. */
function clearOf(examples: Example[], held: Example[]): Example[] {
  const times = held.map(({ time }) => time).sort((a, b) => a - b);
  let next = 0;
  return examples
    .toSorted((a, b) => a.time - b.time)
    .filter(({ time }) => {
      while ((times[next] ?? Infinity) <= time - GAP_SECONDS) next++;
      return (times[next] ?? Infinity) >= time + GAP_SECONDS;
    });
}

/** Each tool counts for having frames to learn from and, less, for having some to be scored on. That matters most for a new one. */
function merit({ training, validation }: Split, knownTools: number): number {
  const each = (training[0]?.truth ?? []).flatMap((_, tool) =>
    [true, false].map((present) => {
      const [learned, scored] = [countOf(training, tool, present), countOf(validation, tool, present)];
      return (
        Math.min(1, (2 * learned) / (learned + scored || 1)) + (tool < knownTools ? 0.1 : 0.5) * Number(scored > 0)
      );
    }),
  );
  const share = validation.length / (training.length + validation.length);
  return each.reduce((sum, value) => sum + value, 0) - Math.abs(share - 1 / FOLDS);
}

/** Holds out a fifth of the recordings or, of a single one, a fifth of the time. It takes the fifth that suits the tools best. */
export function splitExamples(cases: readonly LabelledCase[], examples: Example[], knownTools: number): Split {
  const recordingOf = ({ from }: Example): string => at(cases, from).fingerprint;
  const recordings = new Map([...new Set(examples.map(recordingOf))].map((mark, index) => [mark, index]));
  const by = recordings.size > 1 ? 'case' : 'time';
  const ordered = by === 'time' ? examples.toSorted((a, b) => a.time - b.time) : examples;
  const stretches = FOLDS * Math.min(MOST_HELD_STRETCHES, Math.ceil((examples.length * GRID_SPACING) / 60));
  const groups = ordered.map((example, index) =>
    by === 'case' ? (recordings.get(recordingOf(example)) ?? 0) : Math.floor((index * stretches) / ordered.length),
  );
  const splits = Array.from({ length: by === 'case' ? Math.min(FOLDS, recordings.size) : FOLDS }, (_, fold) => {
    const part = (held: boolean): Example[] =>
      ordered.filter((_, index) => (at(groups, index) % FOLDS === fold) === held);
    const validation = part(true);
    const split: Split = { by, validation, training: by === 'time' ? clearOf(part(false), validation) : part(false) };
    return { split, merit: merit(split, knownTools) };
  });
  return splits.reduce((best, each) => (each.merit > best.merit ? each : best)).split;
}
