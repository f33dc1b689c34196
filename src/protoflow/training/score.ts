import { at } from '../../case/arrays';
import { mean } from '../../case/numbers';

/** Shares from 0 to 1. Accuracy and macro-F1 are means over operations, and F1 is over the phases that occur in each. */
export interface PhaseScores {
  seconds: number;
  accuracy: number;
  macroF1: number;
  /** Over all the operations together. */
  phases: { count: number; precision: number; recall: number }[];
}

/** Each list has a phase's place for each second, or −1. Seconds with no label, or no answer, are not scored. */
export function scorePhases(
  operations: readonly { labels: ArrayLike<number>; said: ArrayLike<number> }[],
  phases: number,
): PhaseScores {
  const tallies = operations
    .map(({ labels, said }) => {
      const tally = Array.from({ length: phases }, () => ({ count: 0, said: 0, hits: 0 }));
      for (let second = 0; second < labels.length; second++) {
        const [truth, answer] = [tally[at(labels, second)], tally[at(said, second)]];
        if (!truth || !answer) continue;
        truth.count++;
        answer.said++;
        if (truth === answer) truth.hits++;
      }
      return tally;
    })
    .filter((tally) => tally.some(({ count }) => count > 0));
  type Tally = (typeof tallies)[number];
  const total = (some: Tally, field: keyof Tally[number]): number => some.reduce((sum, each) => sum + each[field], 0);
  return {
    seconds: total(tallies.flat(), 'count'),
    accuracy: mean(tallies.map((tally) => total(tally, 'hits') / total(tally, 'count'))),
    macroF1: mean(
      tallies.map((tally) =>
        mean(tally.filter(({ count }) => count > 0).map(({ count, said, hits }) => (2 * hits) / (count + said))),
      ),
    ),
    phases: Array.from({ length: phases }, (_, phase) => {
      const own = tallies.map((tally) => at(tally, phase));
      const [count, hits] = [total(own, 'count'), total(own, 'hits')];
      return { count, precision: hits / total(own, 'said'), recall: hits / count };
    }),
  };
}
