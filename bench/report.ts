import { markdownTable, type Row, spread } from '../src/benchmark/table';
import type { Scores } from '../src/laptool/training/score';
import type { Metrics } from '../src/tensor/metrics';

export { spread };

export function printTable(title: string, rows: Row[]): void {
  console.log(`\n${markdownTable(title, rows)}`);
}

export function secondsFor(work: () => unknown): number {
  const started = performance.now();
  work();
  return (performance.now() - started) / 1000;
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
