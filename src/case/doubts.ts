import { at } from './arrays';
import { type FrameTable, timeOf } from './frame-table';
import type { Interval } from './intervals';
import { ABSENT, type Lanes, type Run, runsOf, UNSURE_LANE } from './lanes';
import type { Proposals } from './proposals';
import type { Label } from './vocabulary';

/** How much each sign of trouble counts. Each sign runs from 0 to 1. */
export const WEIGHTS = { unconfident: 1, overruled: 0.1, rare: 0.1, flicker: 0.2, contradicts: 1 };

export type Sign = keyof typeof WEIGHTS;

/** A short stretch that deserves a look, and the tool and the signs that put it in the queue. */
export interface Doubt extends Interval {
  /** Its worst frame. */
  frame: number;
  score: number;
  label: Label;
  signs: Sign[];
}

const STRETCH_SECONDS = 2;
// A combination is rare in a case below this share of its analysed frames.
const RARE_SHARE = 0.02;

/** Looks up rising frames in a lane without searching. */
function follower(runs: readonly Run[]): (frame: number) => Run | undefined {
  let index = 0;
  return (frame) => {
    while ((runs[index]?.end ?? Infinity) <= frame) index++;
    return (runs[index]?.start ?? Infinity) <= frame ? runs[index] : undefined;
  };
}

/** For each slot, how rare its combination of tools is in this case. A combination is its tools' bits, or −1. */
function rarities({ analysis: { analysed, tools } }: Proposals): number[] {
  const combinations = Array.from(analysed, (done): number => done - 1);
  for (const { present } of tools) {
    for (let slot = 0; slot < present.length; slot++)
      if (analysed[slot]) combinations[slot] = 2 * (combinations[slot] as number) + (present[slot] as number);
  }
  const counts = new Map<number, number>();
  for (const combination of combinations) counts.set(combination, (counts.get(combination) ?? 0) + 1);
  const total = analysed.length - (counts.get(-1) ?? 0);
  return combinations.map((combination) => Math.max(0, 1 - (counts.get(combination) ?? 0) / total / RARE_SHARE));
}

/** The review queue, worst first: stretches with something unreviewed, or where the model contradicts a decision. */
export function rankDoubts(
  proposals: Proposals,
  table: FrameTable,
  labels: readonly Label[],
  lanes: Lanes,
  weights = WEIGHTS,
): Doubt[] {
  const { analysed } = proposals.analysis;
  const rarity = rarities(proposals);
  const unsureAt = follower(runsOf(lanes, UNSURE_LANE));
  const tools = proposals
    .toolsIn(labels)
    .map((tool) => ({ ...tool, decisionAt: follower(runsOf(lanes, tool.label.id)) }));
  const stretches = new Map<number, Doubt>();

  proposals.grid.frames.forEach((frame, slot) => {
    if (!analysed[slot] || unsureAt(frame)) return;
    const total: Record<Sign, number> = { unconfident: 0, overruled: 0, rare: 0, flicker: 0, contradicts: 0 };
    let worst: { label: Label; against: number } | undefined;
    for (const { label, scores, present, decisionAt } of tools) {
      const decision = decisionAt(frame);
      const said = present[slot] === 1;
      if (decision && (decision.origin === 'settled' || (decision.value !== ABSENT) === said)) continue;
      // How likely, by FC1, the standing word on this tool is to be wrong: the person's, or else FC2's.
      const against = Math.abs(Number(decision ? !said : said) - at(scores, slot));
      if (!worst || against > worst.against) worst = { label, against };
      if (decision) {
        total.contradicts = Math.max(total.contradicts, against);
        continue;
      }
      const changes = (other: number): number => Number(analysed[other] === 1 && present[other] !== present[slot]);
      total.unconfident += (1 - total.unconfident) * against;
      total.overruled = Math.max(total.overruled, Number(against > 0.5));
      total.flicker = Math.max(total.flicker, (changes(slot - 1) + changes(slot + 1)) / 2);
      total.rare = at(rarity, slot);
    }
    if (!worst) return;

    const signs = Object.keys(total) as Sign[];
    const score = signs.reduce((sum, sign) => sum + weights[sign] * total[sign], 0);
    const stretch = Math.floor(timeOf(table, frame) / STRETCH_SECONDS + 1e-6);
    const known = stretches.get(stretch);
    const { end } = proposals.spanOf(slot, slot + 1);
    if (known && known.score >= score) known.end = end;
    else
      stretches.set(stretch, {
        start: known?.start ?? frame,
        end,
        frame,
        score,
        label: worst.label,
        signs: signs.filter((sign) => total[sign] > 0.25),
      });
  });
  return [...stretches.values()].sort((a, b) => b.score - a.score);
}
