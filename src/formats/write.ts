import { secondsCovered } from '../case/frame-table';
import { accept } from '../case/lane-edits';
import { PHASE_LANE, runsOf, UNSURE_LANE } from '../case/lanes';
import { ofKind } from '../case/vocabulary';
import { writeCatSg } from './cat-sg';
import { writePhaseTable, writePredictions, writeToolTable } from './cholec80';
import { writeCholecT50 } from './cholect50';
import { writeCoco } from './coco';
import { writeCvat } from './cvat';
import { writeElan } from './elan';
import { writeIntervalTable } from './interval-table';
import { tickRate, writeLabelStudio } from './label-studio';
import type { Sheet, Writer } from './model';
import { intervalsOf, unreviewedSpans } from './sheet';
import { writeWebVtt } from './webvtt';

type Content = 'tools' | 'phases' | 'notes' | 'unsure marks' | 'scene graphs' | 'boxes';

export interface Format {
  title: string;
  suffix: string;
  holds: Content[];
  /** What becomes of unreviewed time. */
  unreviewed?: string;
  remark?(sheet: Sheet): string;
  write: Writer;
}

const MARKED = 'It is marked with the label "Unreviewed".';
const GRAPH_OR_TOOLS = 'Where no graph is drawn it has the reviewed tools alone, and unreviewed time is left out.';
const every = ({ isSparse }: Sheet, nth: string): string => (isSparse ? 'every image' : `every ${nth} frame`);
const everyRow = (sheet: Sheet): string =>
  `It has a row for ${every(sheet, '25th')}${sheet.isSparse ? ', numbered from 0' : ', so edges between those are lost'}.`;

/** The one table of label formats that Trocar writes. */
export const FORMATS = {
  csv: {
    title: 'Interval table (CSV)',
    suffix: '.csv',
    holds: ['tools', 'phases', 'notes', 'unsure marks'],
    unreviewed: 'It has rows of the kind "unreviewed".',
    write: writeIntervalTable,
  },
  'cholec80-tool': {
    title: 'Cholec80 tool table',
    suffix: '-tool.txt',
    holds: ['tools'],
    unreviewed: 'Its rows are left out.',
    remark: everyRow,
    write: writeToolTable,
  },
  'cholec80-phase': {
    title: 'Cholec80 phase table',
    suffix: '-phase.txt',
    holds: ['phases'],
    remark: everyRow,
    write: writePhaseTable,
  },
  cvat: {
    title: 'CVAT for images 1.1',
    suffix: '.xml',
    holds: ['tools', 'phases', 'unsure marks', 'boxes'],
    unreviewed: MARKED,
    write: writeCvat,
  },
  'label-studio': {
    title: 'Label Studio',
    suffix: '.json',
    holds: ['tools', 'phases', 'unsure marks'],
    unreviewed: MARKED,
    remark: ({ table }) =>
      `Set the project's frame rate to ${tickRate(table)}; its labelling setup is in the file, under meta.label_config. Point data.video at your copy of the video.`,
    write: writeLabelStudio,
  },
  eaf: {
    title: 'ELAN',
    suffix: '.eaf',
    holds: ['tools', 'phases', 'notes', 'unsure marks'],
    unreviewed: MARKED,
    write: writeElan,
  },
  vtt: { title: 'WebVTT chapters', suffix: '.vtt', holds: ['phases'], write: writeWebVtt },
  cholect50: {
    title: 'CholecT50 JSON',
    suffix: '-triplets.json',
    holds: ['scene graphs', 'tools', 'phases', 'boxes'],
    remark: () =>
      `It has each second's first frame. ${GRAPH_OR_TOOLS} A triplet that is not among its hundred has the number -1.`,
    write: writeCholecT50,
  },
  'cat-sg': {
    title: 'CAT-SG JSON',
    suffix: '-graphs.json',
    holds: ['scene graphs', 'tools', 'phases', 'boxes'],
    remark: (sheet) =>
      `It has ${every(sheet, 'sixth')}. ${GRAPH_OR_TOOLS} It cannot tell apart two objects of one kind in a relation.`,
    write: writeCatSg,
  },
  coco: {
    title: 'COCO boxes',
    suffix: '-coco.json',
    holds: ['boxes'],
    remark: () => 'It has the key frames, and the first frame of each second, where they have a box.',
    write: writeCoco,
  },
  'm2cai-pred': {
    title: 'M2CAI predictions',
    suffix: '_pred.txt',
    holds: ['tools'],
    remark: (sheet) =>
      sheet.proposals
        ? `It holds the model's confidences and none of the decisions, for ${every(sheet, '25th')} of the ${Math.floor(100 * sheet.proposals.share)}% that is analysed.`
        : `There is no analysis, so it holds the decisions as 0 and 1, for ${every(sheet, '25th')} that is reviewed.`,
    write: writePredictions,
  },
} satisfies Record<string, Format>;

export type FormatName = keyof typeof FORMATS;

/** The sheet as it would be with every open proposal accepted. */
export function withProposals(sheet: Sheet): Sheet {
  const everything = { start: 0, end: Infinity };
  const filled = Object.entries({
    ...sheet.proposals?.lanes(sheet.labels),
    [PHASE_LANE]: sheet.proposedPhases ?? [],
  }).map(([lane, proposed]) => [lane, accept(runsOf(sheet.lanes, lane), everything, proposed)]);
  return { ...sheet, lanes: { ...sheet.lanes, ...Object.fromEntries(filled) } };
}

/** What someone should know before relying on this export. */
export function caveats(format: Omit<Format, 'write'>, sheet: Sheet): string[] {
  const has = (kind: 'tool' | 'phase'): boolean =>
    ofKind(sheet.labels, kind).some((label) => intervalsOf(sheet, label).length > 0);
  const held: Record<Content, boolean> = {
    tools: has('tool'),
    phases: has('phase'),
    notes: sheet.notes.length > 0,
    'unsure marks': runsOf(sheet.lanes, UNSURE_LANE).length > 0,
    'scene graphs': sheet.graph.objects.length > 0,
    boxes: sheet.graph.keyFrames.length > 0,
  };
  const lost = (Object.keys(held) as Content[]).filter((content) => held[content] && !format.holds.includes(content));
  const seconds = secondsCovered(sheet.table, unreviewedSpans(sheet));
  return [
    lost.length > 0 && `It cannot hold this case's ${new Intl.ListFormat('en-GB').format(lost)}.`,
    !format.holds.some((content) => held[content]) &&
      `This case has no ${format.holds.slice(0, 2).join(' or ')} labelled.`,
    seconds > 0 &&
      format.unreviewed &&
      `${Number(seconds.toFixed(2))} s of the recording is unreviewed. ${format.unreviewed}`,
    format.remark?.(sheet),
  ].filter((line) => typeof line === 'string');
}
