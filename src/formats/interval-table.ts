import { at } from '../case/arrays';
import { timeOf } from '../case/frame-table';
import { MARKERS } from '../case/vocabulary';
import { byPart, type Found, type FoundLabel, type Reader, type Writer } from './model';
import { flatten, tracksOf } from './sheet';
import {
  bodyOf,
  columnOf,
  faultAt,
  findTable,
  frameIn,
  headingKey,
  type Row,
  secondsIn,
  type Table,
  writeTable,
} from './table';

const inSeconds = (...words: string[]): string[] =>
  words.flatMap((word) => ['s', 'sec', 'seconds', 'time', 'times', ''].map((unit) => word + unit));

// Ours first, then BORIS's and what people type.
const HEADINGS = {
  label: ['label', 'behavior', 'behaviour', 'name', 'tool', 'instrument', 'phase'],
  kind: ['kind', 'type', 'behavioralcategory', 'category'],
  startFrame: ['startframe', 'framestart', 'fromframe'],
  endFrame: ['endframe', 'frameend', 'stopframe', 'toframe'],
  start: inSeconds('start', 'begin', 'from'),
  end: inSeconds('end', 'stop', 'to'),
  part: ['observationid'],
  rate: ['fps', 'fpsframes'],
};

type Columns = Record<keyof typeof HEADINGS, number>;

export const columnsOf = (row: Row): Columns =>
  Object.fromEntries(Object.entries(HEADINGS).map(([key, names]) => [key, columnOf(row, names)])) as Columns;

function isHeader(row: Row): boolean {
  const { label, startFrame, endFrame, start, end } = columnsOf(row);
  return label >= 0 && (Math.min(startFrame, endFrame) >= 0 || Math.min(start, end) >= 0);
}

function readRows(table: Table, rows: Row[]): Found {
  const header = at(table.rows, 0);
  const columns = columnsOf(header);
  const allHave = (...wanted: number[]): boolean =>
    wanted.every((column) => column >= 0 && rows.every(({ cells }) => cells[column]));
  const timed = Math.min(columns.start, columns.end) >= 0;
  // Someone who adds a row by hand fills in only one pair of columns.
  const inFrames = !timed || allHave(columns.startFrame, columns.endFrame);
  const found: Required<Pick<Found, 'spans' | 'notes' | 'frameTimes'>> = { spans: [], notes: [], frameTimes: [] };
  const labels = new Map<string, FoundLabel>();

  for (const row of rows) {
    const edge = (frameColumn: number, timeColumn: number): number => {
      if (!inFrames) return secondsIn(row, timeColumn, table);
      const frame = frameIn(row, frameColumn);
      if (row.cells[timeColumn])
        found.frameTimes.push({ line: row.line, frame, time: secondsIn(row, timeColumn, table) });
      return frame;
    };
    const span = { start: edge(columns.startFrame, columns.start), end: edge(columns.endFrame, columns.end) };
    if (span.end < span.start) throw faultAt(row.line, 'it ends before it starts.');
    const kind = headingKey(row.cells[columns.kind] || at(header.cells, columns.label));
    const name = kind === 'unreviewed' || kind === 'unsure' ? MARKERS[kind] : row.cells[columns.label];
    if (!name) throw faultAt(row.line, 'it has no label.');
    if (kind === 'note') found.notes.push({ ...span, text: name });
    else {
      found.spans.push({ ...span, name });
      labels.set(name, { name, kind: kind === 'tool' || kind === 'phase' ? kind : labels.get(name)?.kind });
    }
  }
  const last = found.frameTimes.reduce((latest, pair) => (pair.frame > latest.frame ? pair : latest), {
    frame: 0,
    time: 0,
  });
  const rate = last.frame / last.time || Number(rows[0]?.cells[columns.rate]?.replace(',', '.')) || undefined;
  return { ...found, unit: inFrames ? 'frames' : 'seconds', rate, labels: [...labels.values()] };
}

/** A row an interval: our CSV, BORIS's aggregated table, or a table typed by hand. */
export const readIntervalTable: Reader<string> = (text) => {
  const table = findTable(text, isHeader);
  if (!table) return undefined;
  const { part: column } = columnsOf(at(table.rows, 0));
  return byPart(bodyOf(table), ({ cells }) => cells[column] ?? '').map(([part, rows]) => ({
    ...readRows(table, rows),
    part,
  }));
};

export const writeIntervalTable: Writer = (sheet) => {
  const seconds = (frame: number): number => Number(timeOf(sheet.table, frame).toFixed(6));
  const notes = sheet.notes.map(({ start, end, text }) => ({ start, end, kind: 'note', name: text }));
  const rows = [...flatten(tracksOf(sheet)), ...notes].map(({ kind, name, start, end }) => [
    kind,
    name,
    start,
    end,
    seconds(start),
    seconds(end),
  ]);
  return writeTable([['kind', 'label', 'start_frame', 'end_frame', 'start_s', 'end_s'], ...rows], ',');
};
