/** An operation in numbers. */
import { grouped } from '../case/arrays';
import { bridged, type Interval, outside, union, within } from '../case/intervals';
import { type Label, ofKind } from '../case/vocabulary';
import { type Basis, basisOf, type Chronicle, lengthOf, type Track, trackOf } from './chronicle';

export type Measure = 'length' | 'no tool' | 'changes' | 'phase' | 'time' | 'uses' | 'in phase';

export interface Figure {
  /** The same in every case that has its labels, whatever they have been renamed to. */
  key: string;
  measure: Measure;
  tool?: Label;
  phase?: Label;
  /** Seconds, or a count. */
  value: number;
  /** The length of the recording rests on no label. */
  basis?: Basis;
  /** Some of the case has neither labels nor proposals, so the true figure may be more. */
  isIncomplete: boolean;
}

export const isCount = ({ measure }: Pick<Figure, 'measure'>): boolean => measure === 'uses' || measure === 'changes';

/** Label files often stop a second or two short of their video. */
const KNOWN_SHARE = 0.99;

/** A tool that is out of view for less is still in the same use. Counted so, uses hardly depend on the frame rate. */
export const PAUSE_SECONDS = 10;

const usesOf = ({ present }: Track): Interval[] => bridged(present, PAUSE_SECONDS - 1e-6);

/** How often a tool comes into view in place of others that left. One that comes back is no change. */
function changesIn(uses: readonly Interval[][]): number {
  const events = uses.flatMap((spans, tool) =>
    spans.flatMap(({ start, end }) => [
      { tool, second: start, enters: true },
      { tool, second: end, enters: false },
    ]),
  );
  const gone = new Set<number>();
  let changes = 0;
  for (const [, now] of [...grouped(events, ({ second }) => second)].sort(([a], [b]) => a - b)) {
    for (const { tool, enters } of now) if (!enters) gone.add(tool);
    const newcomers = now.filter(({ tool, enters }) => enters && !gone.delete(tool));
    if (newcomers.length === 0 || gone.size === 0) continue;
    changes++;
    gone.clear();
  }
  return changes;
}

/** A figure whose labels are wholly unknown is left out, and never given as 0. */
export function figuresOf(chronicle: Chronicle): Figure[] {
  const { duration, labels } = chronicle;
  const of = (label: Label): Track => trackOf(chronicle, label);
  const [tools, phases] = [ofKind(labels, 'tool'), ofKind(labels, 'phase')];
  const figure = (
    measure: Measure,
    restsOn: Label[],
    value: number,
    about: Pick<Figure, 'tool' | 'phase'> = {},
  ): Figure[] => {
    const tracks = restsOn.map(of);
    if (tracks.length === 0 || tracks.some(({ known }) => known.length === 0)) return [];
    return [
      {
        key: [measure, about.tool?.id, about.phase?.id].filter(Boolean).join('/'),
        measure,
        ...about,
        value: Math.round(1000 * value) / 1000,
        basis: basisOf(tracks),
        isIncomplete: tracks.some(({ known }) => lengthOf(known) < KNOWN_SHARE * duration),
      },
    ];
  };
  const judged = tools.filter((tool) => of(tool).known.length > 0);
  const allKnown = judged.reduce((spans, tool) => within(spans, of(tool).known), [{ start: 0, end: duration }]);
  const anyTool = union(tools.flatMap((tool) => of(tool).present));
  return [
    { key: 'length', measure: 'length', value: duration, isIncomplete: false },
    ...[
      ...figure('no tool', judged, lengthOf(outside(allKnown, anyTool))),
      ...figure('changes', judged, changesIn(judged.map((tool) => usesOf(of(tool))))),
    ].map((each) => ({ ...each, isIncomplete: each.isIncomplete || judged.length < tools.length })),
    ...phases.flatMap((phase) => figure('phase', [phase], lengthOf(of(phase).present), { phase })),
    ...tools.flatMap((tool) => [
      ...figure('time', [tool], lengthOf(of(tool).present), { tool }),
      ...figure('uses', [tool], usesOf(of(tool)).length, { tool }),
      ...phases.flatMap((phase) =>
        figure('in phase', [tool, phase], lengthOf(within(of(tool).present, of(phase).present)), { tool, phase }),
      ),
    ]),
  ];
}
