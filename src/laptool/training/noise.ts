/** A make-believe detector that errs as a real one did on validation: as often, as surely, and for as long. */
import { at, countWhile } from '../../case/arrays';
import { mean, type Truth } from '../../tensor/metrics';
import { isBlack, sigmoid } from '../decision';
import { MAX_LOGIT, type Step } from '../smoother';

export interface Moment {
  time: number;
  truth: Truth;
}

export interface Noise {
  /** For each tool, and each of `situationOf`'s four, its logits in rising order. */
  logits: number[][][];
  /** The share of an error's variance that lingers, and the seconds in which it falls to 1/e. */
  lingering: number;
  seconds: number;
}

const LEAST_SAMPLES = 20;
const EDGE_SECONDS = 4.5;
const LONGEST_LAG = 20;
// sigmoid(1.7 z) is within 0.01 of the normal distribution's integral.
const PROBIT = 1.7;
// The paper's post-processing serves any detector. So some are made weaker than ours, and say 0 below a threshold.
const OTHER_DETECTORS = 0.3;

const logitOf = (score: number): number => Math.max(-MAX_LOGIT, Math.min(MAX_LOGIT, Math.log(score / (1 - score))));

/** 1 if the tool is there, and 2 more if it is about to come or go or has just done so, which is when most errors fall. */
function situationOf(moments: readonly Moment[], index: number, tool: number): number {
  const { time, truth } = at(moments, index);
  const differs = (other?: Moment): boolean =>
    other?.truth[tool] === !truth[tool] && Math.abs(other.time - time) < EDGE_SECONDS;
  return Number(truth[tool] === true) + 2 * Number(differs(moments[index - 1]) || differs(moments[index + 1]));
}

/** A Gaussian copula: each logit's rank among its like is a normal score, and those are correlated in time. */
export function noiseOf(sequences: readonly (readonly (Step & Moment)[])[]): Noise {
  const lit = sequences.map((steps) => steps.filter(({ scores }) => !isBlack(scores)));
  const tools = [...(lit.flat()[0]?.scores ?? []).keys()];
  const samples = lit
    .flatMap((steps) =>
      steps.flatMap(({ scores, truth }, index) =>
        tools
          .filter((tool) => truth[tool] !== undefined)
          .map((tool) => ({ tool, situation: situationOf(steps, index, tool), logit: logitOf(at(scores, tool)) })),
      ),
    )
    .sort((a, b) => a.logit - b.logit);
  // A tool with few samples borrows the other tools'.
  const logits = tools.map((tool) =>
    [0, 1, 2, 3].map((situation) => {
      const alike = samples.filter((sample) => sample.situation === situation);
      const enough = [alike.filter((sample) => sample.tool === tool), alike].find(
        ({ length }) => length >= LEAST_SAMPLES,
      );
      return enough?.map(({ logit }) => logit) ?? [situation % 2 ? 2 : -2];
    }),
  );

  const products = Array.from({ length: LONGEST_LAG + 1 }, (): number[] => []);
  for (const [steps, tool] of lit.flatMap((each) => tools.map((index) => [each, index] as const))) {
    const normal = steps.map(({ scores }, index) => {
      const like = at(at(logits, tool), situationOf(steps, index, tool));
      const logit = logitOf(at(scores, tool));
      const rank = (countWhile(like, (other) => other < logit) + countWhile(like, (other) => other <= logit)) / 2;
      return logitOf((rank + 0.5) / (like.length + 1)) / PROBIT;
    });
    steps.forEach(({ time, truth }, index) => {
      for (let earlier = index; earlier >= 0 && time - at(steps, earlier).time <= LONGEST_LAG; earlier--) {
        if (truth[tool] === undefined || at(steps, earlier).truth[tool] !== truth[tool]) break;
        at(products, Math.round(time - at(steps, earlier).time)).push(at(normal, index) * at(normal, earlier));
      }
    });
  }
  const [variance = 1, ...covariances] = products.map(mean);
  const misfit = ({ lingering, seconds }: Omit<Noise, 'logits'>): number =>
    covariances.reduce(
      (sum, covariance, index) =>
        sum +
        (at(products, index + 1).length * (covariance / variance - lingering * Math.exp(-(index + 1) / seconds)) ** 2 ||
          0),
      0,
    );
  const tried = [0.5, 0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9].flatMap((lingering) =>
    [8, 2, 3, 5, 12, 20, 30, 50].map((seconds) => ({ lingering, seconds })),
  );
  return { logits, ...tried.reduce((best, each) => (misfit(each) < misfit(best) ? each : best)) };
}

/** What the detector might say of `moments`. A tool that is not known there is taken to be absent. */
export function simulate(
  { logits, lingering, seconds }: Noise,
  moments: readonly Moment[],
  random: () => number,
): Step[] {
  const normal = (): number => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const other = random() < OTHER_DETECTORS ? { threshold: 0.5 + 0.4 * random(), steadiness: random() } : undefined;
  const lingers = lingering * (other?.steadiness ?? 1);
  const errors = logits.map(() => ({ slow: normal(), weakness: other ? random() : 0 }));
  return moments.map(({ time, truth }, index) => {
    const kept = Math.exp(((moments[index - 1]?.time ?? time) - time) / seconds);
    const scores = errors.map((error, tool) => {
      error.slow = kept * error.slow + Math.sqrt(1 - kept ** 2) * normal();
      const present = truth[tool] === true;
      const own =
        Math.sqrt(lingers) * error.slow + Math.sqrt(1 - lingers) * normal() + error.weakness * (present ? -1 : 0.5);
      const like = at(at(logits, tool), situationOf(moments, index, tool));
      const score = sigmoid(at(like, Math.min(like.length - 1, Math.floor(sigmoid(PROBIT * own) * like.length))));
      return score < (other?.threshold ?? 0) ? sigmoid(-MAX_LOGIT) : score;
    });
    return { time, scores, present: scores.map((score) => score > 0.5) };
  });
}
