/** Fits the detector of out-of-body views on the training operations, and scores it on others. It needs ffmpeg. */
import { writeFileSync } from 'node:fs';
import { Command } from 'commander';
import seedrandom from 'seedrandom';
import { outOf, printTable } from '../../bench/report';
import { type FrameRow, frameRows, stillThumbnails } from '../../bench/thumbnails';
import { at, grouped } from '../../src/case/arrays';
import { COLOUR_BINS, coloursOf, type Detector, outsideScore, type Pixels } from '../../src/privacy/colours';
import { viewOf } from './out-of-body-labels';

const SIZE = { width: 144, height: 81 };
const COPIES = 20;
const STEPS = 400;
const RATE = 2;
const MOMENTUM = 0.95;

type Example = FrameRow & { isOutside: boolean; colours: Float32Array; tinted: Float32Array[] };

const { test } = new Command().option('--test', 'score the test operations too').parse().opts<{ test?: boolean }>();

/** Under another white balance and exposure. */
function tint({ data }: Pixels, random: () => number): Pixels {
  const wobble = (spread: number): number => Math.exp(spread * 2 * (random() + random() + random() - 1.5));
  const exposure = wobble(0.25);
  const gains = [0, 1, 2, 3].map(() => exposure * wobble(0.06));
  return { ...SIZE, data: data.map((value, index) => value * at(gains, index % 4)) };
}

function examplesOf(rows: readonly FrameRow[]): Example[] {
  return stillThumbnails(rows, SIZE).flatMap((pixels, index) => {
    const row = at(rows, index);
    const [view, colours] = [viewOf(row.set, row.operation, row.frame), coloursOf(pixels)];
    if (view === 'unclear' || !colours) return [];
    const random = seedrandom(row.path);
    const tinted = Array.from(
      { length: view === 'outside' ? COPIES : 0 },
      () => coloursOf(tint(pixels, random)) ?? colours,
    );
    return { ...row, isOutside: view === 'outside', colours, tinted };
  });
}

/** Logistic regression with unit weight decay, in which the two classes count alike. */
function fit(examples: readonly Example[]): Detector {
  const classes = [false, true].map((wanted) =>
    examples.filter(({ isOutside }) => isOutside === wanted).flatMap(({ colours, tinted }) => [colours, ...tinted]),
  );
  const detector = { bias: 0, weights: Array<number>(COLOUR_BINS).fill(0) };
  const count = classes.flat().length;
  const speed = new Float64Array(COLOUR_BINS + 1);
  for (let step = 0; step < STEPS; step++) {
    const slope = Float64Array.from([...detector.weights.map((weight) => weight / count), 0]);
    classes.forEach((members, target) => {
      for (const colours of members) {
        const error = (1 / (1 + Math.exp(-outsideScore(detector, colours))) - target) / (2 * members.length);
        for (let bin = 0; bin <= COLOUR_BINS; bin++) (slope[bin] as number) += error * (colours[bin] ?? 1);
      }
    });
    speed.set(speed.map((value, bin) => MOMENTUM * value - RATE * at(slope, bin)));
    detector.weights = detector.weights.map((weight, bin) => weight + at(speed, bin));
    detector.bias += at(speed, COLOUR_BINS);
  }
  const rounded = (value: number): number => Number(value.toFixed(3));
  return { bias: rounded(detector.bias), weights: detector.weights.map(rounded) };
}

function scored(name: string, detector: Detector, examples: readonly Example[]): Record<string, string> {
  const flags = (set: string, outside: boolean): boolean[] =>
    examples
      .filter((each) => each.set === set && each.isOutside === outside)
      .map(({ colours }) => outsideScore(detector, colours) > 0);
  return {
    Operations: name,
    'Outside, found': outOf(flags('whole', true)),
    'Inside, flagged': outOf(flags('whole', false)),
    'Tool frames, flagged': outOf(flags('boxed', false)),
  };
}

const rows = frameRows().filter(({ set, split }) => set !== 'small-rotated' && (test || split !== 'test'));
const examples = [...grouped(rows, ({ set }) => set).values()].flatMap(examplesOf);
const ofSplit = (wanted: string): Example[] => examples.filter(({ split }) => split === wanted);
const training = ofSplit('train');
const detector = fit(training);
writeFileSync('models/out-of-body.json', `${JSON.stringify(detector)}\n`);

const wholeOperations = grouped(
  training.filter(({ set }) => set === 'whole'),
  ({ operation }) => operation,
);
printTable(
  `Fitted on ${training.length} frames, ${training.filter(({ isOutside }) => isOutside).length} of them outside`,
  [
    ...[...wholeOperations].map(([operation, own]) =>
      scored(`${operation}, left out`, fit(training.filter((each) => each.operation !== operation)), own),
    ),
    ...(test ? ['val', 'test'] : ['val']).map((split) => scored(split, detector, ofSplit(split))),
  ],
);
