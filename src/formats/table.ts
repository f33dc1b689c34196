import Papa from 'papaparse';

export interface Row {
  line: number;
  cells: string[];
}

/** A text cut into rows one way. */
export interface Table {
  delimiter: string;
  rows: Row[];
}

const DELIMITERS = ['\t', ';', ',', '|', ' '];
const ROWS_ABOVE_HEADER = 100;
// A spreadsheet would run such a cell as a formula. An apostrophe before it prevents that, and reading takes it off.
const FORMULA = /^'*[=+\-@]/;

function cut(text: string, delimiter: string, preview = 0): Table {
  const prepared = delimiter === ' ' ? text.replace(/^ +| +(?= )/gm, '') : text;
  const { data } = Papa.parse<string[]>(prepared, { delimiter, newline: '\n', preview });
  const rows = data.map((cells, index) => ({
    line: index + 1,
    cells: cells.map((cell) =>
      cell
        .trim()
        .replace(/^"(.*)"$/s, (whole, inner) => (cell.startsWith(' ') ? inner : whole))
        .replace(/^'(?='*[=+\-@])/, ''),
    ),
  }));
  return { delimiter, rows: rows.filter(({ cells }) => cells.some(Boolean)) };
}

/** Finds the row that `isHeader` knows, under any separator and below any title. The table starts with that row. */
export function findTable(text: string, isHeader: (row: Row) => boolean): Table | undefined {
  for (const delimiter of DELIMITERS) {
    const index = cut(text, delimiter, ROWS_ABOVE_HEADER).rows.findIndex(isHeader);
    if (index >= 0) return { delimiter, rows: cut(text, delimiter).rows.slice(index) };
  }
  return undefined;
}

export const headingKey = (cell: string): string => cell.toLowerCase().replace(/[^\p{L}\d]/gu, '');

/** The first column whose heading is one of `names`, in their order, or −1. */
export function columnOf({ cells }: Row, names: readonly string[]): number {
  const keys = cells.map(headingKey);
  return names.map((name) => keys.indexOf(name)).find((column) => column >= 0) ?? -1;
}

/** The rows below the header, without repeats of it, comments, or a spreadsheet's closing total. */
export function bodyOf({ rows: [header, ...rows] }: Table): Row[] {
  const isComment = ({ cells }: Row): boolean =>
    Boolean(cells[0]?.startsWith('#')) && cells.filter(Boolean).length === 1;
  const isTotal = /^((grand )?totals?|sum):?$/i.test(rows.at(-1)?.cells.find(Boolean) ?? '');
  return rows
    .slice(0, isTotal ? -1 : undefined)
    .filter((row) => `${row.cells}` !== `${header?.cells}` && !isComment(row));
}

export function faultAt(line: number, reason: string): Error {
  return new Error(`Line ${line}: ${reason}`);
}

export function frameIn({ line, cells }: Row, column: number, what = 'frame number'): number {
  const cell = cells[column] ?? '';
  if (/^\d{1,3}[.,]000$/.test(cell) && Number.parseInt(cell, 10) > 0) {
    throw faultAt(line, `"${cell}" could be thousands or decimals. Write ${what}s with no separator.`);
  }
  const plain = /^[1-9]\d{0,2}([.,\s']\d{3})+$/.test(cell) ? cell.replace(/\D/g, '') : cell.replace(/[.,]0+$/, '');
  if (!/^\d+((\.\d+)?e\+?\d+)?$/i.test(plain) || !Number.isInteger(Number(plain)))
    throw faultAt(line, `"${cell}" is not a ${what}.`);
  return Number(plain);
}

/** From s, m:ss or h:mm:ss, with a decimal point. */
export function clockSeconds(time: string): number {
  return time.split(':').reduce((seconds, part) => 60 * seconds + Number(part), 0);
}

/** Seconds, with a decimal point or comma, or m:ss or h:mm:ss. */
export function secondsIn({ line, cells }: Row, column: number, { delimiter }: Table): number {
  const cell = cells[column] ?? '';
  if (delimiter === ',' && /^[1-9]\d{0,2},\d{3}$/.test(cell)) {
    throw faultAt(
      line,
      `"${cell}" could be thousands or decimals. Write it with a decimal point and no other separator.`,
    );
  }
  // Of two different separators, the first groups thousands.
  const plain = cell
    .replace(/\s*s$/i, '')
    .replace(/,(?=\d{3}.*\.)|\.(?=\d{3}.*,)|(?<=\d)[\s'](?=\d{3})/g, '')
    .replace(',', '.');
  if (!/^(\d+(:[0-5]?\d){0,2}(\.\d*)?|\.\d+|\d+(\.\d+)?e[+-]?\d+)$/i.test(plain)) {
    throw faultAt(line, `"${cell}" is not a time. Write seconds, or h:mm:ss.`);
  }
  return clockSeconds(plain);
}

export function writeTable(rows: (string | number)[][], delimiter: string): string {
  return `${Papa.unparse(rows, { delimiter, newline: '\n', escapeFormulae: FORMULA })}\n`;
}
