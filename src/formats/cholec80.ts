import { at } from '../case/arrays';
import { reviewedSpans } from '../case/document';
import { itemAt } from '../case/intervals';
import { ABSENT, runsOf } from '../case/lanes';
import { leastGap } from '../case/numbers';
import { CHOLECYSTECTOMY, CHOLECYSTECTOMY_PHASES, CHOLECYSTECTOMY_TOOLS } from '../case/presets';
import { findLabel, nameKey, ofKind } from '../case/vocabulary';
import { type Found, type FoundSpan, labelsNamedIn, type Reader, type Writer } from './model';
import { phaseAt, sampledFrames } from './sheet';
import { bodyOf, columnOf, faultAt, findTable, frameIn, type Row, writeTable } from './table';

const STEP = 25;
const FRAME = ['frame', 'frames', 'framenumber', 'frameno', 'frameindex', 'frameid'];
const PHASE = ['phase', 'phases', 'phasename', 'phaseid'];
const FLAGS = new Map([
  ['', 0],
  ['no', 0],
  ['false', 0],
  ['n', 0],
  ['yes', 1],
  ['true', 1],
  ['y', 1],
  ['x', 1],
]);

const isNumber = (cell = ''): boolean => /^\d+([.,]\d+)?$/.test(cell);
const filled = ({ cells }: Row): string[] => cells.slice(0, cells.findLastIndex(Boolean) + 1);

/** Copies with no header row are known by their width. */
function impliedHeader(row: Row): string[] | undefined {
  const [frame, ...rest] = filled(row);
  if (!isNumber(frame)) return undefined;
  if (rest.length === CHOLECYSTECTOMY_TOOLS.length && rest.every(isNumber)) return ['Frame', ...CHOLECYSTECTOMY_TOOLS];
  const [phase = ''] = rest;
  return rest.length === 1 && (/^[0-6]$/.test(phase) || findLabel(CHOLECYSTECTOMY, phase)?.kind === 'phase')
    ? ['Frame', 'Phase']
    : undefined;
}

export function phaseIn({ line, cells }: Row, column: number): string {
  const cell = cells[column] ?? '';
  const name = isNumber(cell) ? CHOLECYSTECTOMY_PHASES[Number(cell.replace(',', '.'))] : cell;
  if (name === undefined) throw faultAt(line, `"${cell}" is not a phase number. Cholec80's run from 0 to 6.`);
  return name;
}

function levelIn({ line, cells }: Row, column: number, tool: string): number {
  const cell = cells[column];
  if (cell === undefined) throw faultAt(line, `it stops before the column ${tool}.`);
  const level = FLAGS.get(cell.toLowerCase()) ?? Number(cell.replace(',', '.'));
  if (!(level >= 0 && level <= 1)) throw faultAt(line, `"${cell}" under ${tool} is neither 0 nor 1.`);
  return level;
}

/** A row a frame: the tool table, the phase table, or both in one. A row speaks until the next is due. */
export const readFrameTable: Reader<string> = (text) => {
  const headed = findTable(text, (row) => columnOf(row, FRAME) >= 0 && filled(row).length > 1);
  const table = headed ?? findTable(text, (row) => impliedHeader(row) !== undefined);
  if (!table) return undefined;
  const header = headed ? at(table.rows, 0) : { line: 0, cells: impliedHeader(at(table.rows, 0)) ?? [] };
  const [frameColumn, phaseColumn] = [columnOf(header, FRAME), columnOf(header, PHASE)];
  const rows = (headed ? bodyOf(table) : table.rows)
    .map((row) => ({ ...row, frame: frameIn(row, frameColumn) }))
    .sort((a, b) => a.frame - b.frame);
  const others = header.cells
    .map((name, column) => ({ name, column }))
    .filter(({ name, column }) => nameKey(name) && column !== frameColumn && column !== phaseColumn);
  // A column of remarks or times beside the tools is not a tool.
  const holdsFlags = (column: number): boolean =>
    rows.filter(({ cells }) => /^([01]([.,]\d+)?|x|yes|no|true|false)$/i.test(cells[column] ?? '')).length >=
    rows.filter(({ cells }) => cells[column]).length / 2;
  const tools = others.filter(
    ({ name, column }) =>
      findLabel(CHOLECYSTECTOMY, name) ||
      (holdsFlags(column) && (rows.length === 0 || rows.some(({ cells }) => cells[column]))),
  );
  const remarks = others
    .filter((other) => !tools.includes(other))
    .map(({ name }) => `The column "${name}" holds no zeros and ones, and was passed over.`);

  const gap = leastGap(rows.map(({ frame }) => frame));
  const step = gap === Infinity || rows.every(({ frame }) => frame % STEP === 0) ? STEP : gap;
  const spans: FoundSpan[] = [];
  const open = new Map<number, FoundSpan>();
  const add = (column: number, start: number, name: string, absent: boolean): void => {
    const last = open.get(column);
    if (last?.end === start && last.name === name && last.absent === absent) last.end += step;
    else open.set(column, at(spans, spans.push({ name, absent, start, end: start + step }) - 1));
  };
  let confidences = false;
  rows.forEach((row, index) => {
    const before = rows[index - 1];
    if (before?.frame === row.frame) {
      if (`${before.cells}` === `${row.cells}`) return;
      throw faultAt(row.line, `frame ${row.frame} is on line ${before.line} too, with other labels.`);
    }
    if (row.cells[phaseColumn]) add(phaseColumn, row.frame, phaseIn(row, phaseColumn), false);
    for (const { name, column } of tools) {
      const level = levelIn(row, column, name);
      confidences ||= level % 1 !== 0;
      add(column, row.frame, name, level < 0.5);
    }
  });
  if (confidences) remarks.push('It holds confidences. Those from 0.5 up were taken as present.');
  const phases = labelsNamedIn(spans).filter(({ name }) => !tools.some((tool) => tool.name === name));
  const labels: Found['labels'] = [
    ...tools.map(({ name }) => ({ name, kind: 'tool' as const })),
    ...phases.map(({ name }) => ({ name, kind: 'phase' as const })),
  ];
  return [{ unit: 'frames', labels, spans, explicit: true, remarks }];
};

export const writeToolTable: Writer = (sheet) => {
  const tools = ofKind(sheet.labels, 'tool');
  const reviewed = reviewedSpans(sheet.labels, sheet.lanes);
  const rows = sampledFrames(sheet, STEP)
    .filter((frame) => itemAt(reviewed, frame))
    .map((frame) => [
      frame,
      ...tools.map(({ id }) => Number(itemAt(runsOf(sheet.lanes, id), frame)?.value !== ABSENT)),
    ]);
  return writeTable([['Frame', ...tools.map(({ name }) => name)], ...rows], '\t');
};

export const writePhaseTable: Writer = (sheet) => {
  const rows = sampledFrames(sheet, STEP).flatMap((frame) => {
    const phase = phaseAt(sheet, frame);
    return phase ? [[frame, phase.name]] : [];
  });
  return writeTable([['Frame', 'Phase'], ...rows], '\t');
};

/** The model's confidences where there is an analysis, and otherwise the decisions as 0 and 1. */
export const writePredictions: Writer = (sheet) => {
  const { proposals, labels } = sheet;
  if (!proposals) return writeToolTable(sheet);
  const tools = proposals.toolsIn(labels);
  const rows = sampledFrames(sheet, STEP).flatMap((frame) => {
    const slot = proposals.grid.slotOf(frame);
    return proposals.analysis.analysed[slot]
      ? [[frame, ...tools.map(({ scores }) => Number(at(scores, slot).toFixed(4)))]]
      : [];
  });
  return writeTable([['Frame', ...tools.map(({ label }) => label.name)], ...rows], '\t');
};
