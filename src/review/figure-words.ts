/** Figures as the screen, the summary and the spreadsheet all put them. */
import { grouped } from '../case/arrays';
import { type Label, titleOf } from '../case/vocabulary';
import { clockTime } from '../case/wording';
import { writeTable } from '../formats/table';
import { BASIS_NAMES } from './chronicle';
import { type Figure, isCount, type Measure, PAUSE_SECONDS } from './figures';
import { type RankedFigure, type Ranking, REFERENCE_SIZE } from './standing';

export const NO_SKILL = 'These figures describe the operation. They do not measure skill.';
export const DEFINITIONS = `A use ends once a tool has been out of view for ${PAUSE_SECONDS} s. A change is a tool coming in to replace another.`;

export function rankingRemark({ unranked }: Ranking): string {
  return unranked
    ? `No percentiles: ${unranked}.`
    : `Medians and percentiles are of Cholec80's ${REFERENCE_SIZE} operations, from one hospital. At the 30th, 30% of them had less.`;
}

export const amountOf = (figure: Pick<Figure, 'measure'>, value: number): string =>
  isCount(figure) ? String(value) : clockTime(Math.round(value));

export const valueText = (figure: Figure): string =>
  `${figure.isIncomplete ? '≥ ' : ''}${amountOf(figure, figure.value)}`;

type Grounds = Pick<Figure, 'basis' | 'isIncomplete'>;

/** Of a row of figures. */
export const sharedBasis = (figures: readonly Grounds[]): Grounds => ({
  basis: new Set(figures.map(({ basis }) => basis)).size > 1 ? 'mixed' : figures[0]?.basis,
  isIncomplete: figures.some(({ isIncomplete }) => isIncomplete),
});

export const basisText = ({ basis, isIncomplete }: Grounds): string =>
  basis ? `${BASIS_NAMES[basis]}${isIncomplete ? ', with gaps' : ''}` : '';

const ENDINGS: Record<string, string> = { one: 'st', two: 'nd', few: 'rd' };
const ORDINALS = new Intl.PluralRules('en', { type: 'ordinal' });

export function percentileText({ cholec80 }: RankedFigure): string {
  const percentile = cholec80?.percentile;
  if (percentile === undefined) return '';
  if (percentile % 100 === 0) return percentile === 0 ? 'lowest' : 'highest';
  return `${percentile}${ENDINGS[ORDINALS.select(percentile)] ?? 'th'}`;
}

const WHOLE_CASE: Partial<Record<Measure, string>> = {
  length: 'Length',
  'no tool': 'No tool in view',
  changes: 'Tool changes',
};

/** Within its group. */
export function nameOf({ measure, tool, phase }: Figure): string {
  const label = tool ?? phase;
  return label ? titleOf(label) : (WHOLE_CASE[measure] ?? '');
}

const GROUPS: Partial<Record<Measure, string>> = { phase: 'Length of each phase', time: 'Time in view', uses: 'Uses' };

/** All but the tools by phase, under their headings. */
export function groupsOf({ figures }: Ranking): [string, RankedFigure[]][] {
  const listed = figures.filter(({ measure }) => measure !== 'in phase');
  return [...grouped(listed, ({ measure }) => GROUPS[measure] ?? 'Whole operation')];
}

/** A row for each phase that occurs, and in it a figure for each tool that is seen. */
export function toolsByPhase({ figures }: Ranking): { tools: Label[]; rows: [Label, RankedFigure[]][] } {
  const isSeen = new Set(figures.filter(({ value }) => value > 0).map(({ key }) => key));
  const cells = figures.filter(
    ({ tool, phase }) => tool && phase && isSeen.has(`time/${tool.id}`) && isSeen.has(`phase/${phase.id}`),
  );
  return {
    tools: [...new Set(cells.flatMap(({ tool }) => tool ?? []))],
    rows: [...grouped(cells, ({ phase }) => phase as Label)],
  };
}

/** A row for each figure of each case. */
export function writeFigures(cases: readonly { title: string; ranking: Ranking }[]): string {
  const rows = cases.flatMap(({ title, ranking }) =>
    ranking.figures.map((figure) => [
      title,
      figure.measure.replace(' ', '_'),
      figure.tool?.name ?? '',
      figure.phase?.name ?? '',
      figure.value,
      isCount(figure) ? 'count' : 's',
      figure.basis ?? '',
      figure.isIncomplete ? 'yes' : 'no',
      figure.cholec80?.percentile ?? '',
    ]),
  );
  return writeTable(
    [['case', 'figure', 'tool', 'phase', 'value', 'unit', 'rests_on', 'has_gaps', 'cholec80_percentile'], ...rows],
    ',',
  );
}
