/** The operative summary: one HTML file with no script, which asks for nothing outside itself. */
import { strFromU8 } from 'fflate';
import type { SafetyView } from '../case/document';
import { type FrameTable, frameAt, timeOf } from '../case/frame-table';
import type { Interval } from '../case/intervals';
import { type Label, titleOf } from '../case/vocabulary';
import { clockTime } from '../case/wording';
import { element, escapeMarkup } from '../formats/xml';
import { BASIS_NAMES, basisOf, type Chronicle, chaptersOf, trackOf } from './chronicle';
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
} from './figure-words';
import { type Criterion, hasClipper, type KeyMoment, keyMomentsOf, SAFETY_CRITERIA, UNUSUAL_MEANS } from './moments';
import { type Ranking, rankingOf } from './standing';
import style from './summary.css?raw';
import { timelineOf } from './summary-timeline';

export interface Summarised {
  title?: string;
  table: FrameTable;
  chronicle: Chronicle;
  safety?: SafetyView;
  /** The model of phases has read the case, so having no flags means something. */
  isChecked: boolean;
}

export const STILL_WIDTH = 854;
const MOST_STILLS = 12;
/** A tool is barely in the picture when it is first seen. */
const INTO_VIEW_SECONDS = 1;

function pictured({ table, chronicle }: Summarised): (KeyMoment & { frame: number })[] {
  const moments = keyMomentsOf(chronicle);
  const wanted = new Set(moments.toSorted((a, b) => Number(!a.tool) - Number(!b.tool)).slice(0, MOST_STILLS));
  return moments
    .filter((moment) => wanted.has(moment))
    .map((moment) => ({
      ...moment,
      frame: frameAt(table, Math.min(moment.time + INTO_VIEW_SECONDS, (moment.time + moment.until) / 2)),
    }));
}

/** The frames that the summary has a place for, rising. */
export function stillFrames(summarised: Summarised): number[] {
  const frames = [summarised.safety?.frame ?? [], pictured(summarised).map(({ frame }) => frame)].flat();
  return [...new Set(frames)].sort((a, b) => a - b);
}

/** Unlike `element`, it always closes, and keeps its content on one line. Its content is markup. */
const tag = (name: string, content: string | string[], className = ''): string =>
  `<${name}${className && ` class="${className}"`}>${[content].flat().join('')}</${name}>`;
const remark = (text: string): string => tag('p', escapeMarkup(text), 'quiet');
const named = (label: Label, text = titleOf(label)): string =>
  element('span', { class: 'dot', style: `background:${label.colour}` }, '') + escapeMarkup(text);
const when = ({ start, end }: Interval): string =>
  end - start > 1 ? `${clockTime(start)}–${clockTime(end)}` : clockTime(start);
const section = (title: string, parts: string[]): string[] => (parts.length > 0 ? [tag('h2', title), ...parts] : []);

function table(className: string, heads: string[], rows: string[][]): string[] {
  const row = (cells: string[], cell: string): string =>
    tag(
      'tr',
      cells.map((content) => tag(cell, content)),
    );
  const head = heads.length > 0 ? tag('thead', row(heads.map(escapeMarkup), 'th')) : '';
  return rows.length > 0
    ? [
        tag(
          'table',
          [
            head,
            tag(
              'tbody',
              rows.map((cells) => row(cells, 'td')),
            ),
          ],
          className,
        ),
      ]
    : [];
}

function figureTables(ranking: Ranking): string[] {
  const ranked = <Cell>(...cells: Cell[]): Cell[] => (ranking.unranked ? [] : cells);
  const groups = groupsOf(ranking).flatMap(([title, figures]) =>
    table(
      'figures',
      [title, 'This case', ...ranked('Median', 'Percentile'), 'Rests on'],
      figures.map((figure) => [
        escapeMarkup(nameOf(figure)),
        valueText(figure),
        ...ranked(figure.cholec80 ? amountOf(figure, figure.cholec80.median) : '', percentileText(figure)),
        basisText(figure),
      ]),
    ),
  );
  const { tools, rows } = toolsByPhase(ranking);
  return [
    remark(rankingRemark(ranking)),
    tag('div', groups, 'columns'),
    ...table(
      'figures',
      [`Tools by phase${ranking.unranked ? '' : ', and percentile'}`, ...tools.map(titleOf), 'Rests on'],
      rows.map(([phase, figures]) => [
        named(phase),
        ...figures.map((figure) =>
          figure.value > 0 ? `${valueText(figure)} ${tag('small', percentileText(figure))}` : '–',
        ),
        basisText(sharedBasis(figures)),
      ]),
    ),
    remark(`${DEFINITIONS} ${NO_SKILL}`),
  ];
}

/** `stills` are JPEGs by frame, and must be de-identified already. */
export function writeSummary(summarised: Summarised, stills: ReadonlyMap<number, Uint8Array> = new Map()): string {
  const { title, chronicle, safety, isChecked } = summarised;
  const still = (frame: number | null | undefined, caption: string): string[] => {
    const jpeg = stills.get(frame ?? -1);
    const src = jpeg && `data:image/jpeg;base64,${btoa(strFromU8(jpeg, true))}`;
    const text = `${clockTime(timeOf(summarised.table, frame ?? 0))} · ${caption}`;
    return src ? [tag('figure', [element('img', { src, alt: text }), element('figcaption', {}, text)])] : [];
  };
  const criteria = Object.entries(SAFETY_CRITERIA).map(([criterion, text]) => [
    safety?.[criterion as Criterion] ? '☑ Seen' : '☐ Not ticked',
    text,
  ]);
  const safetyView = safety && [
    tag('div', [
      ...table('list', [], criteria),
      remark(
        `Judged by a person${safety.frame === null ? '' : `, at ${clockTime(timeOf(summarised.table, safety.frame))}`}. The model has no say in it.`,
      ),
    ]),
    ...still(safety.frame, 'The chosen view'),
  ];
  const pictures = pictured(summarised).flatMap(({ frame, title }) => still(frame, title));
  const chapters = chaptersOf(chronicle).map(({ label, ...span }) => [
    when(span),
    named(label),
    BASIS_NAMES[basisOf([trackOf(chronicle, label)], [span]) ?? 'proposed'],
  ]);
  const landmarks = keyMomentsOf(chronicle).flatMap(({ time, title, basis, tool }) =>
    tool ? [[clockTime(time), named(tool, title), BASIS_NAMES[basis]]] : [],
  );
  const texts = (items: Chronicle['notes']): string[] =>
    table(
      'list',
      [],
      items.map((item) => [when(item), escapeMarkup(item.text)]),
    );
  const heading = `Operative summary${title ? `: ${title}` : ''}`;
  const body = [
    element('h1', {}, heading),
    remark(
      `${clockTime(chronicle.duration)} of recording. "Reviewed" labels are a person's. "Proposed" ones are a model's, and nobody has checked them.`,
    ),
    ...section('Timeline', [
      timelineOf(chronicle),
      remark('Full colour is reviewed, pale is proposed, and dotted is not known.'),
      ...table('list', [], chapters),
    ]),
    ...section('Key moments', [
      ...table('list', [], landmarks),
      ...(pictures.length > 0 ? [tag('div', pictures, 'stills')] : []),
    ]),
    ...section(
      'Critical View of Safety',
      safetyView ? [tag('div', safetyView, 'safety')] : hasClipper(chronicle.labels) ? [remark('Not assessed.')] : [],
    ),
    ...section('Flags', [
      ...texts(chronicle.flags),
      remark(
        chronicle.flags.length > 0
          ? UNUSUAL_MEANS
          : isChecked
            ? 'The model of phases found nothing unusual.'
            : 'No model of phases has read this case.',
      ),
    ]),
    ...section('Notes', texts(chronicle.notes)),
    ...section('Figures', figureTables(rankingOf(chronicle))),
  ];
  const footer =
    'Made with Trocar, for review, research and teaching; not a medical device. Cholec80: Twinanda et al., IEEE TMI 2016.';
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
${element('title', {}, heading)}
<style>${style}</style>
</head>
<body>
<main>
${body.join('\n')}
</main>
${tag('footer', footer, 'quiet')}
</body>
</html>
`;
}
