import { at } from '../case/arrays';
import { median } from '../case/numbers';

export type Row = Record<string, string | number>;

/** "median (least–most)" */
export function spread(values: readonly number[], decimals = 0): string {
  const [middle, least, most] = [median(values), Math.min(...values), Math.max(...values)].map((value) =>
    value.toFixed(decimals),
  );
  return `${middle} (${least}–${most})`;
}

export function markdownTable(title: string, rows: readonly Row[]): string {
  const heads = Object.keys(at(rows, 0));
  const lines = [heads, heads.map(() => '---'), ...rows.map(Object.values)].map((cells) => `| ${cells.join(' | ')} |`);
  return `### ${title}\n\n${lines.join('\n')}`;
}
