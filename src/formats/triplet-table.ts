import { at } from '../case/arrays';
import { CHOLECYSTECTOMY_PHASES } from '../case/presets';
import { phaseIn } from './cholec80';
import type { Reader } from './model';
import { bodyOf, columnOf, faultAt, findTable, frameIn, type Row } from './table';
import { foundIn, INSTRUMENTS, TARGETS, TRIPLETS, type Triplet, type TripletSecond, VERBS } from './triplets';

const SECOND = ['second', 'seconds', 'sec', 'time', 'times'];
const LISTS = ['triplets', 'triplet', 'tripletids'];

function tripletsIn({ line }: Row, cells: string[]): Triplet[] {
  return cells
    .flatMap((cell) => cell.replace(/^(-?\d+)\.0$/, '$1').split(/[\s;,|[\]]+/))
    .filter((word) => word && word !== '-1')
    .map((word) => {
      const triplet = /^\d+$/.test(word) ? TRIPLETS[Number(word)] : undefined;
      if (!triplet)
        throw faultAt(line, `"${word}" is not a triplet number. CholecT50's run from 0 to ${TRIPLETS.length - 1}.`);
      return { instrument: INSTRUMENTS[triplet[0]], verb: VERBS[triplet[1]], target: TARGETS[triplet[2]] };
    });
}

/** A row a second, with CholecT50's triplets by number, and perhaps its phase. */
export const readTripletTable: Reader<string> = (text) => {
  const table = findTable(text, (row) => columnOf(row, SECOND) >= 0 && columnOf(row, LISTS) >= 0);
  // Its rows would otherwise pass for those of a Cholec80 table with no header, whose numbers are frames.
  if (
    !table &&
    findTable(text, (row) => row.cells.length === 2 && columnOf(row, SECOND) >= 0 && columnOf(row, ['phase']) >= 0)
  )
    throw new Error(
      'It counts in seconds, and has no Triplets column. A table of phases alone needs Frame, or Start and End.',
    );
  if (!table) return undefined;
  const header = at(table.rows, 0);
  const [secondColumn, listColumn, phaseColumn] = [
    columnOf(header, SECOND),
    columnOf(header, LISTS),
    columnOf(header, ['phase']),
  ];
  // A list in the last column may be cut up by the table's own separator.
  const listEnd = header.cells.slice(listColumn + 1).some(Boolean) ? listColumn + 1 : undefined;
  const seconds = new Map<number, TripletSecond & { line: number }>();
  for (const row of bodyOf(table)) {
    const second = frameIn(row, secondColumn, 'whole second');
    const phase = row.cells[phaseColumn] && row.cells[phaseColumn] !== '-1' ? phaseIn(row, phaseColumn) : undefined;
    const read = { second, phase, triplets: tripletsIn(row, row.cells.slice(listColumn, listEnd)) };
    const { line, ...before } = seconds.get(second) ?? { line: 0, ...read };
    if (JSON.stringify(before) !== JSON.stringify(read))
      throw faultAt(row.line, `second ${second} is on line ${line} too, with other labels.`);
    seconds.set(second, { line: row.line, ...read });
  }
  const phases = new Set([...CHOLECYSTECTOMY_PHASES, ...[...seconds.values()].flatMap(({ phase }) => phase ?? [])]);
  return [foundIn([...seconds.values()], INSTRUMENTS, [...phases])];
};
