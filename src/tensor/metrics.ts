import { at } from '../case/arrays';
import { runsWhere } from '../case/intervals';
import { mean } from '../case/numbers';

/** Precision weighted by each gain in recall, with tied scores taken together, as scikit-learn does. */
function averagePrecision(scores: readonly number[], truth: readonly boolean[]): number {
  const order = scores.map((_, index) => index).sort((a, b) => at(scores, b) - at(scores, a));
  let hits = 0;
  let counted = 0;
  let sum = 0;
  order.forEach((index, rank) => {
    hits += Number(truth[index]);
    if (scores[order[rank + 1] ?? -1] === scores[index]) return;
    sum += ((hits - counted) * hits) / (rank + 1);
    counted = hits;
  });
  return sum / hits;
}

/** For each frame and label, whether it is there, or undefined where nobody has said. */
export type Truth = readonly (boolean | undefined)[];

export interface Prediction {
  scores: readonly number[];
  present: readonly boolean[];
}

export interface LabelMetrics {
  /** Frames that truly show it. */
  count: number;
  precision: number;
  recall: number;
  f1: number;
  averagePrecision: number;
}

/** Shares from 0 to 1, or NaN where there is nothing to divide by. Means are over the labels that occur. */
export interface Metrics {
  frames: number;
  exactMatch: number;
  macroF1: number;
  microF1: number;
  mAP: number;
  labels: LabelMetrics[];
}

/** Multi-label metrics, over what is known of the truth. */
export function metricsOf(predictions: readonly Prediction[], truths: readonly Truth[]): Metrics {
  const total = { hits: 0, said: 0, count: 0 };
  const labels = (truths[0] ?? []).map((_, label): LabelMetrics => {
    const known = [...truths.keys()].filter((frame) => truths[frame]?.[label] !== undefined);
    const truth = known.map((frame) => truths[frame]?.[label] === true);
    const said = known.map((frame) => at(predictions, frame).present[label] === true);
    const scores = known.map((frame) => at(predictions, frame).scores[label] ?? 0);
    const hits = said.filter((yes, index) => yes && truth[index]).length;
    const [saidCount, count] = [said.filter(Boolean).length, truth.filter(Boolean).length];
    total.hits += hits;
    total.said += saidCount;
    total.count += count;
    return {
      count,
      precision: hits / saidCount,
      recall: hits / count,
      f1: (2 * hits) / (saidCount + count),
      averagePrecision: averagePrecision(scores, truth),
    };
  });
  const matches = truths.flatMap((truth, frame) =>
    truth.some((value) => value !== undefined) ? [Number(agrees(at(predictions, frame).present, truth))] : [],
  );
  const occurring = labels.filter(({ count }) => count > 0);
  return {
    frames: matches.length,
    exactMatch: mean(matches),
    macroF1: mean(occurring.map((label) => label.f1)),
    microF1: (2 * total.hits) / (total.said + total.count),
    mAP: mean(occurring.map((label) => label.averagePrecision)),
    labels,
  };
}

export function agrees(present: readonly boolean[], truth: Truth): boolean {
  return truth.every((value, label) => value === undefined || value === (present[label] === true));
}

const SHORT_SECONDS = 5;

export type Tally = [found: number, of: number];

/** How many stretches of a label's presence are found in one frame or more: of all, and of those of 5 s at most. */
export function eventsOf(
  sequences: readonly (readonly { time: number; truth: Truth; present: readonly boolean[] }[])[],
): { all: Tally; short: Tally } {
  const events = sequences.flatMap((frames) =>
    (frames[0]?.truth ?? []).flatMap((_, label) =>
      runsWhere(frames.length, (index) => frames[index]?.truth[label] === true).map(({ start, end }) => ({
        found: frames.slice(start, end).some(({ present }) => present[label]),
        short: (frames[end]?.time ?? Infinity) - at(frames, start).time <= SHORT_SECONDS + 1e-6,
      })),
    ),
  );
  const tally = (some: typeof events): Tally => [some.filter(({ found }) => found).length, some.length];
  return { all: tally(events), short: tally(events.filter(({ short }) => short)) };
}
