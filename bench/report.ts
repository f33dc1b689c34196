import { at } from '../src/case/arrays';
import type { Scores } from '../src/laptool/training/score';
import type { Metrics } from '../src/tensor/metrics';

export function median(values: readonly number[]): number {
  return at(
    values.toSorted((a, b) => a - b),
    values.length >> 1,
  );
}

/** "median (least–most)" */
export function spread(values: readonly number[], decimals = 0): string {
  const [middle, least, most] = [median(values), Math.min(...values), Math.max(...values)].map((value) =>
    value.toFixed(decimals),
  );
  return `${middle} (${least}–${most})`;
}

export function printTable(title: string, rows: Record<string, string | number>[]): void {
  const heads = Object.keys(at(rows, 0));
  const lines = [heads, heads.map(() => '---'), ...rows.map(Object.values)].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`\n### ${title}\n\n${lines.join('\n')}`);
}

export const points = (share: number): string => (100 * share).toFixed(1);

export function figuresOf({ exactMatch, macroF1, microF1, mAP }: Metrics): Record<string, string> {
  return {
    'Exact match': points(exactMatch),
    'Macro-F1': points(macroF1),
    'Micro-F1': points(microF1),
    mAP: points(mAP),
  };
}

export function printRows(title: string, { rows }: Pick<Scores, 'rows'>): void {
  printTable(
    `${title} (${rows[0]?.frames} frames)`,
    rows.map((row) => ({
      Row: row.name,
      ...figuresOf(row),
      'Events found': row.events.all.join(' of '),
      'Of 5 s at most': row.events.short.join(' of '),
    })),
  );
}

export const outOf = (hits: boolean[]): string =>
  hits.length ? `${hits.filter(Boolean).length} of ${hits.length}` : '';
