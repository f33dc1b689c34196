import { type CSSProperties, memo, type ReactElement } from 'react';
import { at } from '../../case/arrays';
import { type Interval, outside, within } from '../../case/intervals';
import { type Label, ofKind, titleOf } from '../../case/vocabulary';
import { clockTime } from '../../case/wording';
import { type Alignment, onAxis } from '../../review/alignment';
import { trackOf } from '../../review/chronicle';
import { movePair, type Side, usePair } from '../../state/review/pair';
import { LabelName } from '../common/label-name';

const Lanes = memo(
  ({
    side: { title, chronicle },
    place,
    alignment,
  }: {
    side: Side;
    place: number;
    alignment: Alignment;
  }): ReactElement => {
    const pieces = at(alignment.pieces, place);
    const path = (spans: readonly Interval[]): string =>
      onAxis(pieces, spans)
        .map(({ start, end }) => `M${start.toFixed(1)} 0H${end.toFixed(1)}V1H${start.toFixed(1)}z`)
        .join('');
    const lane = (labels: readonly Label[]): ReactElement => (
      <svg viewBox={`0 0 ${alignment.length} 1`} preserveAspectRatio="none" aria-hidden="true">
        {labels.map((label) => {
          const { present, decided } = trackOf(chronicle, label);
          return (
            <g key={label.id} fill={label.colour}>
              <path d={path(within(present, decided))} />
              <path d={path(outside(present, decided))} opacity={0.5} />
            </g>
          );
        })}
      </svg>
    );
    return (
      <div className="side-lanes">
        <strong>{title}</strong>
        {lane(ofKind(chronicle.labels, 'phase'))}
        {ofKind(chronicle.labels, 'tool')
          .filter((tool) => trackOf(chronicle, tool).present.length > 0)
          .map((tool) => (
            <div key={tool.id} className="tool-lane">
              <LabelName label={tool} />
              {lane([tool])}
            </div>
          ))}
      </div>
    );
  },
);

export function AlignedTimeline(): ReactElement {
  const { sides, alignment, place } = usePair();
  const along = (seconds: number): CSSProperties => ({ left: `${(100 * seconds) / alignment.length}%` });
  return (
    <div className="aligned">
      {sides.map((side, index) => (
        <Lanes key={side.id} side={side} place={index} alignment={alignment} />
      ))}
      <div className="scrub">
        {alignment.phases.map(({ label, start }) => (
          <i key={label.id} style={along(start)} />
        ))}
        <i className="now" style={along(place)} />
        <input
          type="range"
          aria-label="Place in both operations"
          aria-valuetext={`${titleOf(alignment.phases.findLast(({ start }) => start <= place)?.label ?? { name: '' })}, ${clockTime(place)}`}
          max={alignment.length}
          step="any"
          value={place}
          onChange={({ target }) => movePair(target.valueAsNumber)}
          onPointerUp={({ currentTarget }) => currentTarget.blur()}
        />
      </div>
    </div>
  );
}
