import { dirname } from 'node:path';
import { at, grouped } from '../../src/case/arrays';
import { mean } from '../../src/case/numbers';
import { CHOLECYSTECTOMY_TOOLS as TOOLS } from '../../src/case/presets';
import { type Metrics, metricsOf } from '../../src/tensor/metrics';
import { clipsOf, rowsIn, type Still, stillsOf } from '../real-data';
import { figuresOf, outOf, points, printTable } from '../report';
import { type Line, trocar } from '../trocar';

type Pair = { said: Line; truth: Pick<Still, 'tools' | 'boxes'> };

/** For each boxed tool, whether its map's peak lies in one of its boxes. */
function pointing({ said, truth: { boxes } }: Pair): boolean[] {
  return [...grouped(boxes ?? [], ([tool]) => tool)].map(([tool, own]) => {
    const [x = -1, y = -1] = said.peaks[tool] ?? [];
    return own.some(([, left, top, right, bottom]) => x >= left && x <= right && y >= top && y <= bottom);
  });
}

/** The mean gap between confidence and how often it is right, in ten bins. */
function calibrationError(pairs: Pair[]): number {
  const all = pairs.flatMap(({ said, truth }) =>
    TOOLS.map((tool) => ({ score: said.scores[tool] ?? 0, shown: truth.tools.includes(tool) })),
  );
  const bins = [...grouped(all, ({ score }) => Math.floor(9.999 * score)).values()];
  return (
    bins.reduce(
      (sum, bin) => sum + bin.length * Math.abs(mean(bin.map(({ score, shown }) => score - Number(shown)))),
      0,
    ) / all.length
  );
}

function metricsIn(pairs: Pair[]): Metrics {
  const has = (tools: string[]): boolean[] => TOOLS.map((tool) => tools.includes(tool));
  return metricsOf(
    pairs.map(({ said }) => ({ scores: TOOLS.map((tool) => said.scores[tool] ?? 0), present: has(said.tools) })),
    pairs.map(({ truth }) => has(truth.tools)),
  );
}

/** Scores `trocar analyze`, with its default settings, on stills, the whole operation as a sequence, and clips. */
export function frames(split: string, model: string): void {
  const analyse = (inputs: string[], ...options: string[]): Line[] =>
    trocar('analyze', ...inputs, '--model', model, ...options);
  const pairsOf = (stills: Still[], ...options: string[]): Pair[] => {
    const lines = new Map(
      analyse([...new Set(stills.map(({ path }) => dirname(path)))], ...options).map((line) => [line.file, line]),
    );
    return stills.map((truth) => ({ truth, said: lines.get(truth.path) as Line }));
  };
  const clips = clipsOf(split).flatMap((clip) => {
    const lines = analyse([clip]);
    return rowsIn(clip.replace('.mp4', '-tool.txt')).map(({ frame, values }) => ({
      said: lines.find((line) => line.frame === frame) as Line,
      truth: { tools: TOOLS.filter((_, tool) => values[tool]) },
    }));
  });
  const whole = stillsOf(split, 'whole');
  const sets = Object.entries({
    boxed: pairsOf(stillsOf(split, 'boxed')),
    whole: pairsOf(whole),
    'whole, as a sequence': pairsOf(whole, '--fps', '0.25'),
    clips,
  }).flatMap(([name, pairs]) => (pairs.length > 0 ? [{ name, pairs, metrics: metricsIn(pairs) }] : []));

  printTable(
    `The ${split} split; means are over the tools that occur`,
    sets.map(({ name, pairs, metrics }) => ({
      Set: name,
      Frames: pairs.length,
      ...figuresOf(metrics),
      'Calibration error': points(calibrationError(pairs)),
      'Tool-free, yet a tool is named': outOf(
        pairs.filter(({ truth }) => truth.tools.length === 0).map(({ said }) => said.tools.length > 0),
      ),
      'Peak inside a box': outOf(pairs.flatMap(pointing)),
      Unfamiliar: pairs.filter(({ said }) => said.unfamiliar).length,
    })),
  );
  printTable(
    'Average precision / F1, and frames that show the tool',
    TOOLS.map((tool, index) => {
      const cell = ({ labels }: Metrics): string => {
        const { averagePrecision, f1, count } = at(labels, index);
        return count ? `${points(averagePrecision)} / ${points(f1)} (${count})` : '';
      };
      return { Tool: tool, ...Object.fromEntries(sets.map(({ name, metrics }) => [name, cell(metrics)])) };
    }),
  );
}
