/** The summary's timeline, as SVG. */
import { bridged, gaps, type Interval, outside, union, within } from '../case/intervals';
import { type Label, ofKind, titleOf } from '../case/vocabulary';
import { clockTime } from '../case/wording';
import { element } from '../formats/xml';
import { type Chronicle, trackOf } from './chronicle';

const [WIDTH, NAMES, ROW, RULER] = [860, 110, 17, 18];
const MOST_TICKS = 10;
const TICK_SECONDS = [1, 2, 5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200];

export function timelineOf(chronicle: Chronicle): string {
  const { duration, labels, flags, notes } = chronicle;
  const pixel = duration / (WIDTH - NAMES);
  const x = (time: number): number => Number((NAMES + time / pixel).toFixed(1));
  const bars = (spans: readonly Interval[], fill: string, opacity = 1): string =>
    element('path', {
      fill,
      opacity,
      d: bridged(spans, pixel / 2)
        .map(({ start, end }) => `M${x(start)} 2H${Math.max(x(end), x(start) + 1)}v${ROW - 4}H${x(start)}z`)
        .join(''),
    });
  const lane = (own: readonly Label[]): string[] => [
    ...own.slice(0, 1).map((label) => bars(gaps(trackOf(chronicle, label).known, duration), 'url(#unknown)')),
    ...own.flatMap((label) => {
      const { present, decided } = trackOf(chronicle, label);
      return [bars(within(present, decided), label.colour), bars(outside(present, decided), label.colour, 0.45)];
    }),
  ];
  const rows = Object.entries({ Phase: lane(ofKind(labels, 'phase')) })
    .concat(ofKind(labels, 'tool').map((tool) => [titleOf(tool), lane([tool])]))
    .concat([
      ['Unusual', flags.length > 0 ? [bars(flags, '#c77700')] : []],
      ['Notes', notes.length > 0 ? [bars(union(notes), '#16191f')] : []],
    ])
    .filter(([, marks]) => marks.length > 0);
  const height = RULER + ROW * rows.length;
  const step = TICK_SECONDS.find((seconds) => duration / seconds <= MOST_TICKS) ?? Math.ceil(duration / MOST_TICKS);
  const ticks = Array.from({ length: Math.ceil(duration / step - 0.4) }, (_, tick) => [
    element('path', { d: `M${x(tick * step)} 2V${height}`, stroke: '#dde1e6' }),
    element('text', { x: x(tick * step) + 3, y: 11, fill: '#535c69' }, clockTime(tick * step)),
  ]);
  return element(
    'svg',
    { class: 'timeline', viewBox: `0 0 ${WIDTH} ${height}`, role: 'img', 'aria-label': 'Timeline' },
    [
      element('pattern', { id: 'unknown', width: 4, height: 4, patternUnits: 'userSpaceOnUse' }, [
        element('circle', { cx: 2, cy: 2, r: 0.6, fill: '#9aa4b2' }),
      ]),
      ...ticks.flat(),
      ...rows.map(([name, marks], row) =>
        element('g', { transform: `translate(0 ${RULER + ROW * row})` }, [
          element('svg', { width: NAMES - 4, height: ROW }, [element('text', { y: 12, fill: 'currentColor' }, name)]),
          ...marks,
        ]),
      ),
    ],
  );
}
