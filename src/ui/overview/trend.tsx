import type { ReactElement } from 'react';
import { BASIS_NAMES } from '../../review/chronicle';
import { amountOf } from '../../review/figure-words';
import type { Figure } from '../../review/figures';
import type { Trend } from '../../review/peers';

const [WIDTH, HEIGHT, MARGIN] = [130, 22, 4];
const dateOf = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' }).format;

/** More dots than this would cover each other. */
const MOST_NAMED = 40;

export function TrendChart({
  figure,
  trend: { points, median },
  own,
}: {
  figure: Figure;
  trend: Trend;
  own: string;
}): ReactElement {
  const top = Math.max(1, ...points.map(({ value }) => value));
  const y = (value: number): number => HEIGHT - MARGIN - ((HEIGHT - 2 * MARGIN) * value) / top;
  const placed = points.map((point, index) => ({
    ...point,
    x: MARGIN + ((WIDTH - 2 * MARGIN) * index) / (points.length - 1),
    y: y(point.value),
  }));
  const span = [points[0], points.at(-1)].map((point) => dateOf(point?.date)).join(' to ');
  return (
    <svg
      className="trend"
      width={WIDTH}
      height={HEIGHT}
      role="img"
      aria-label={`${points.length} of your operations, ${span}`}
    >
      <path className="median" d={`M0 ${y(median)}H${WIDTH}`} />
      <polyline points={placed.map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`).join(' ')} />
      {placed
        .filter(({ id }) => id === own || points.length <= MOST_NAMED)
        .map(({ id, title, date, value, basis, x, y }) => (
          <circle key={id} cx={x} cy={y} r={id === own ? 3.5 : 2.2} className={id === own ? 'own' : undefined}>
            <title>{`${title}, ${dateOf(date)}: ${amountOf(figure, value)}${basis ? ` (${BASIS_NAMES[basis].toLowerCase()})` : ''}`}</title>
          </circle>
        ))}
    </svg>
  );
}
