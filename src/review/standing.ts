/** Where an operation's figures stand among other operations'. */

import cholec80 from '../../models/cholec80-figures.json';
import { countWhile, remembered } from '../case/arrays';
import { within } from '../case/intervals';
import { median } from '../case/numbers';
import { CHOLECYSTECTOMY_PHASES, CHOLECYSTECTOMY_TOOLS } from '../case/presets';
import { ofKind, titleOf } from '../case/vocabulary';
import { type Chronicle, lengthOf, trackOf } from './chronicle';
import { type Figure, figuresOf } from './figures';

/** Each figure's values, sorted, and so tied to no operation. */
const REFERENCE: Record<string, number[] | undefined> = cholec80.sorted;
export const REFERENCE_SIZE = cholec80.operations;
/** Some operations need no cleaning. */
const NEEDED_PHASES = CHOLECYSTECTOMY_PHASES.filter((phase) => phase !== 'CleaningCoagulation');
/** Half of Cholec80's shortest. */
const LEAST_SECONDS = 360;

/** The model often takes the first seconds of a recording that starts late for a short preparation. */
const SURE_PREPARATION_SECONDS = 60;
export const PREPARATION = 'Preparation';

export interface Standing {
  percentile: number;
  median: number;
}

export interface RankedFigure extends Figure {
  cholec80?: Standing;
}

export interface Ranking {
  figures: RankedFigure[];
  /** Why it has no percentiles. */
  unranked?: string;
  /** As far as its phases show. Of other procedures that is not known, and they are taken to be. */
  isWhole: boolean;
  /** It would be whole, if a person accepted its preparation. */
  isStartInDoubt?: boolean;
}

const referenceMedian = remembered(median);

/** Ties count half, so that a figure which most operations share is neither high nor low. */
function standingIn(sorted: readonly number[], value: number): Standing {
  const below = countWhile(sorted, (each) => each < value) + countWhile(sorted, (each) => each <= value);
  return {
    percentile: Math.round((50 * below) / sorted.length),
    median: referenceMedian(sorted),
  };
}

function whyPartial(chronicle: Chronicle, figures: readonly Figure[]): string | undefined {
  if (chronicle.duration < LEAST_SECONDS) return 'it is too short to be a whole operation';
  if (!figures.some(({ measure, isIncomplete }) => measure === 'phase' && !isIncomplete))
    return 'its phases are not known from start to end, so it may be only part of an operation';
  const missing = NEEDED_PHASES.filter(
    (id) => !chronicle.tracks[id] || trackOf(chronicle, { id }).present.length === 0,
  );
  const names = missing.map((name) => titleOf({ name }).toLowerCase());
  return names.length > 0
    ? `it has no ${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(names)}, so it seems to be only part of an operation`
    : undefined;
}

export const rankingOf = remembered((chronicle: Chronicle): Ranking => {
  const figures = figuresOf(chronicle);
  if (!chronicle.labels.some(({ id }) => REFERENCE[`phase/${id}`] || REFERENCE[`time/${id}`]))
    return { figures, unranked: 'it is not labelled as a cholecystectomy', isWhole: true };
  const unranked = whyPartial(chronicle, figures);
  if (unranked) return { figures, unranked, isWhole: false };
  const { present, decided } = trackOf(chronicle, { id: PREPARATION });
  if (lengthOf(present) < SURE_PREPARATION_SECONDS && within(present, decided).length === 0)
    return {
      figures,
      unranked: 'its preparation is short and only proposed, so the recording may start late',
      isWhole: false,
      isStartInDoubt: true,
    };
  // With other tools than its seven, "no tool" and "change" mean something else.
  const hasItsTools =
    `${ofKind(chronicle.labels, 'tool')
      .map(({ id }) => id)
      .sort()}` === `${CHOLECYSTECTOMY_TOOLS.toSorted()}`;
  const ranked = (figure: Figure): RankedFigure => {
    const sorted = REFERENCE[figure.key];
    const isAlike = hasItsTools || (figure.measure !== 'no tool' && figure.measure !== 'changes');
    return sorted && isAlike && !figure.isIncomplete
      ? { ...figure, cholec80: standingIn(sorted, figure.value) }
      : figure;
  };
  return { figures: figures.map(ranked), isWhole: true };
});
