import { type CaseDocument, laneOf, lanesOf, withLane } from './document';
import { putSet } from './document-edits';
import { byStart, eachOverlap, type Interval, outside, union, within } from './intervals';
import { type Lanes, overlay, type Run, runsOf, UNSURE_LANE } from './lanes';
import type { Label } from './vocabulary';

/** Over the frames that both sides decided and neither marked unsure. A figure that is undefined there is NaN. */
export interface Agreement {
  label: Label;
  frames: number;
  kappa: number;
  f1: number;
}

export interface Disagreement extends Interval {
  lane: string;
  left: string;
  right: string;
}

export const CONSENSUS = { id: 'consensus', name: 'Consensus', blind: false };

/** A lane cut wherever either side changes, with what each says. */
function pairs(left: Lanes, right: Lanes, lane: string): Disagreement[] {
  const found: Disagreement[] = [];
  eachOverlap(runsOf(left, lane), runsOf(right, lane), (start, end, a, b) => {
    const last = found.at(-1);
    if (last?.end === start && last.left === a.value && last.right === b.value) last.end = end;
    else found.push({ start, end, lane, left: a.value, right: b.value });
  });
  return outside(found, union([...runsOf(left, UNSURE_LANE), ...runsOf(right, UNSURE_LANE)]));
}

const lanesUsedBy = (labels: readonly Label[]): string[] => [...new Set(labels.map(laneOf))];

export function agreements(labels: readonly Label[], left: Lanes, right: Lanes): Agreement[] {
  return labels.map((label) => {
    const count = { frames: 0, left: 0, right: 0, both: 0 };
    for (const pair of pairs(left, right, laneOf(label))) {
      const length = pair.end - pair.start;
      count.frames += length;
      if (pair.left === label.id) count.left += length;
      if (pair.right === label.id) count.right += length;
      if (pair.left === label.id && pair.right === label.id) count.both += length;
    }
    const differing = count.left + count.right - 2 * count.both;
    const differingByChance = count.left + count.right - (2 * count.left * count.right) / count.frames;
    return {
      label,
      frames: count.frames,
      kappa: 1 - differing / differingByChance,
      f1: (2 * count.both) / (count.left + count.right),
    };
  });
}

/** In order of their start, leaving out what `settledIn` has settled. Those of different lanes may overlap. */
export function disagreements(labels: readonly Label[], left: Lanes, right: Lanes, settledIn: Lanes): Disagreement[] {
  return lanesUsedBy(labels)
    .flatMap((lane) =>
      outside(
        pairs(left, right, lane).filter((pair) => pair.left !== pair.right),
        runsOf(settledIn, lane).filter(({ origin }) => origin === 'settled'),
      ),
    )
    .sort(byStart);
}

export function settle(
  document: CaseDocument,
  set: string,
  disagreement: Disagreement,
  side: 'left' | 'right',
): CaseDocument {
  const { start, end, lane } = disagreement;
  return withLane(document, set, lane, (runs) =>
    overlay(runs, [{ start, end, value: disagreement[side], origin: 'settled' }]),
  );
}

/** Fills the consensus set's open frames with all that two people agree on. Their own sets, and so their kappa, stay. */
export function withConsensus(document: CaseDocument, leftSet: string, rightSet: string): CaseDocument {
  const [left, right] = [lanesOf(document, leftSet), lanesOf(document, rightSet)];
  return lanesUsedBy(document.labels).reduce(
    (changed, lane) => {
      const agreed: Run[] = within(
        runsOf(left, lane),
        pairs(left, right, lane).filter((pair) => pair.left === pair.right),
      );
      return withLane(changed, CONSENSUS.id, lane, (runs) => overlay(runs, outside(agreed, runs)));
    },
    document.sets.some(({ id }) => id === CONSENSUS.id) ? document : putSet(document, CONSENSUS),
  );
}
