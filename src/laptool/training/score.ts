/** The rows of the paper's table. */
import { at, grouped } from '../../case/arrays';
import { nameKey } from '../../case/vocabulary';
import { agrees, eventsOf, type Metrics, metricsOf, type Prediction, type Truth } from '../../tensor/metrics';
import { own } from '../../tensor/owned';
import { Weights } from '../../tensor/weights';
import { decide } from '../decision';
import type { ModelFile } from '../model-file';
import { loadSmoother, type Step, smoothAll } from '../smoother';
import type { Example } from './examples';
import { networkOf } from './start-model';

const WORST = { count: 12, secondsApart: 5 };

export interface Row extends Metrics {
  /** As in the paper's table. */
  name: string;
  events: ReturnType<typeof eventsOf>;
}

export interface Scores {
  /** Each stage of the model in turn. The last is what a finished analysis proposes. */
  rows: Row[];
  /** That last, on the labels that people set themselves. */
  byPerson: Metrics;
  worst: (Pick<Example, 'from' | 'frame' | 'time' | 'truth'> & Prediction)[];
}

type Scored = Step & Example;

/** The frames that are most surely wrong, some seconds apart. */
function worstOf(frames: readonly Scored[]): Scores['worst'] {
  const error = ({ scores, truth }: { scores: readonly number[]; truth: Truth }): number =>
    truth.reduce<number>(
      (sum, value, tool) => sum + (value === undefined ? 0 : Math.abs(Number(value) - at(scores, tool))),
      0,
    );
  const worst: Scores['worst'] = [];
  for (const each of frames
    .filter(({ present, truth }) => !agrees(present, truth))
    .sort((a, b) => error(b) - error(a))) {
    const { from, frame, time, truth, scores, present } = each;
    const isNew = worst.every((other) => other.from !== from || Math.abs(other.time - time) >= WORST.secondsApart);
    if (isNew && worst.push({ from, frame, time, truth, scores, present }) === WORST.count) break;
  }
  return worst;
}

/** `sequences` holds each case's seconds with `model`'s detections. Their truths are of `tools`, which it may partly lack. */
export async function scoresOf(
  model: ModelFile,
  sequences: readonly (readonly Scored[])[],
  tools: readonly string[],
): Promise<Scores> {
  const network = networkOf(model).toUpperCase();
  const stages = new Map<string, readonly (readonly boolean[])[]>();
  const all = sequences.flat();
  stages.set(
    network.replace('-LP', ''),
    all.map(({ scores }) => decide([], scores, undefined)),
  );
  stages.set(
    network,
    all.map(({ present }) => present),
  );
  for (const mode of ['online', 'offline'] as const) {
    const { smoother, dispose } = own(() => ({ smoother: loadSmoother(new Weights(model.tensors), mode) }));
    const smoothed = await Promise.all(sequences.map((steps) => smoothAll(smoother, steps))).finally(dispose);
    if (smoother) stages.set(mode, smoothed.flat());
  }

  const places = tools.map((name) => model.description.tools.findIndex((known) => nameKey(known) === nameKey(name)));
  let frames: Scored[] = [];
  const rows = [...stages].map(([name, decisions]): Row => {
    frames = all.map((frame, index) => ({
      ...frame,
      scores: places.map((place) => frame.scores[place] ?? 0),
      present: places.map((place) => at(decisions, index)[place] ?? false),
    }));
    return {
      name,
      ...metricsOf(
        frames,
        frames.map(({ truth }) => truth),
      ),
      events: eventsOf([...grouped(frames, ({ from }) => from).values()]),
    };
  });
  return {
    rows,
    byPerson: metricsOf(
      frames,
      frames.map(({ byPerson }) => byPerson),
    ),
    worst: worstOf(frames),
  };
}
