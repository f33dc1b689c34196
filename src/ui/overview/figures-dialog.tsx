import type { CSSProperties, ReactElement } from 'react';
import { titleOf } from '../../case/vocabulary';
import {
  amountOf,
  basisText,
  DEFINITIONS,
  groupsOf,
  NO_SKILL,
  nameOf,
  percentileText,
  rankingRemark,
  sharedBasis,
  toolsByPhase,
  valueText,
} from '../../review/figure-words';
import { peerOf, type Trend, trendOf } from '../../review/peers';
import { type RankedFigure, type Ranking, rankingOf } from '../../review/standing';
import { COMMANDS } from '../../state/commands';
import { peersInLibrary } from '../../state/review/archive';
import type { OpenCase } from '../../state/store';
import { CommandButton } from '../common/command-button';
import { LabelName } from '../common/label-name';
import { Modal } from '../common/modal';
import { BasisMark } from './basis';
import { StartsWhole } from './starts-whole';
import { TrendChart } from './trend';
import { ArchiveStatus, useFromArchive } from './use-archive';
import { useChronicle } from './use-chronicle';

interface Columns {
  isRanked: boolean;
  /** Given once the library has another whole operation. */
  trendOf?(figure: RankedFigure): Trend | undefined;
  own: string;
}

function Row({ figure, isRanked, trendOf, own }: Columns & { figure: RankedFigure }): ReactElement {
  const { tool, phase, cholec80, basis } = figure;
  const [label, trend] = [tool ?? phase, trendOf?.(figure)];
  return (
    <tr>
      <th scope="row">{label ? <LabelName label={label} /> : nameOf(figure)}</th>
      <td className="value">{valueText(figure)}</td>
      {isRanked && (
        <>
          <td className="standing">
            {cholec80 && <span className="scale" style={{ '--at': `${cholec80.percentile}%` } as CSSProperties} />}
            {percentileText(figure)}
          </td>
          <td className="quiet">{cholec80 && amountOf(figure, cholec80.median)}</td>
        </>
      )}
      {trendOf && (
        <>
          <td>{trend && <TrendChart figure={figure} trend={trend} own={own} />}</td>
          <td className="quiet">{trend && amountOf(figure, trend.median)}</td>
        </>
      )}
      <td>
        <BasisMark basis={basis} text={basisText(figure)} />
      </td>
    </tr>
  );
}

function ToolsByPhase({ ranking, trendOf }: { ranking: Ranking } & Pick<Columns, 'trendOf'>): ReactElement | false {
  const { tools, rows } = toolsByPhase(ranking);
  const cell = (figure: RankedFigure): ReactElement => {
    const phaseLength = ranking.figures.find(({ key }) => key === `phase/${figure.phase?.id}`)?.value ?? 1;
    const trend = trendOf?.(figure);
    const style = {
      '--tool': figure.tool?.colour,
      '--share': `${(40 * figure.value) / phaseLength}%`,
    } as CSSProperties;
    return (
      <td key={figure.key} className="shaded" style={style}>
        {figure.value > 0 ? valueText(figure) : '–'} {figure.value > 0 && <small>{percentileText(figure)}</small>}
        {trend && (figure.value > 0 || trend.median > 0) && (
          <small className="yours">yours {amountOf(figure, trend.median)}</small>
        )}
      </td>
    );
  };
  return (
    rows.length > 0 && (
      <table className="case-figures by-phase">
        <thead>
          <tr>
            <th>Tools by phase{!ranking.unranked && ', and percentile'}</th>
            {tools.map((tool) => (
              <th key={tool.id}>{titleOf(tool)}</th>
            ))}
            <th>Rests on</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(([phase, figures]) => (
            <tr key={phase.id}>
              <th scope="row">
                <LabelName label={phase} />
              </th>
              {figures.map(cell)}
              <td>
                <BasisMark basis={sharedBasis(figures).basis} text={basisText(sharedBasis(figures))} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    )
  );
}

export function FiguresDialog({ current }: { current: OpenCase }): ReactElement {
  const chronicle = useChronicle(current);
  const ranking = rankingOf(chronicle);
  const own = peerOf(current, ranking);
  const peers = useFromArchive(own && peersInLibrary)?.result ?? [];
  const hasPeers = own !== undefined && trendOf('length', own, peers) !== undefined;
  const columns: Columns = {
    isRanked: !ranking.unranked,
    trendOf: hasPeers ? ({ key }) => trendOf(key, own, peers) : undefined,
    own: current.id,
  };
  return (
    <Modal title="Figures" wide>
      <p className="quiet small">
        {rankingRemark(ranking)}{' '}
        {own && !hasPeers && 'Once your library has another whole operation, it shows here too.'}{' '}
        {own && <ArchiveStatus />}
      </p>
      {ranking.isStartInDoubt && <StartsWhole />}
      <table className="case-figures">
        {groupsOf(ranking).map(([title, figures]) => (
          <tbody key={title}>
            <tr className="heads">
              <th scope="col">{title}</th>
              <th scope="col">This case</th>
              {columns.isRanked &&
                ['Percentile in Cholec80', 'Its median'].map((head) => (
                  <th scope="col" key={head}>
                    {head}
                  </th>
                ))}
              {hasPeers &&
                ['Your cases over time', 'Your median'].map((head) => (
                  <th scope="col" key={head}>
                    {head}
                  </th>
                ))}
              <th scope="col">Rests on</th>
            </tr>
            {figures.map((figure) => (
              <Row key={figure.key} figure={figure} {...columns} />
            ))}
          </tbody>
        ))}
      </table>
      <ToolsByPhase ranking={ranking} trendOf={columns.trendOf} />
      <div className="actions">
        <span className="quiet small">
          {DEFINITIONS} {NO_SKILL}
        </span>
        <CommandButton command={COMMANDS.exportFigures} text="Export all cases as CSV" />
      </div>
    </Modal>
  );
}
