/** A make-believe detector that errs as a real one did on validation: as often, as surely, and for as long. */

import { at, countWhile } from '../../case/arrays';
import { mean } from '../../case/numbers';
import type { Truth } from '../../tensor/metrics';
import { isBlack, sigmoid } from '../decision';
import { evidenceOf, MAX_LOGIT, type Step } from '../smoother';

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
// The paper's post-processing serves any detector, and many find each frame's tools afresh and report only sure ones.
const OTHER_DETECTORS = 0.4;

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
      steps.flatMap(({ scores, present, truth }, index) =>
        tools
          .filter((tool) => truth[tool] !== undefined)
          .map((tool) => ({
            tool,
            situation: situationOf(steps, index, tool),
            logit: evidenceOf(at(scores, tool), present[tool]),
          })),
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
    const normal = steps.map(({ scores, present }, index) => {
      const like = at(at(logits, tool), situationOf(steps, index, tool));
      const logit = evidenceOf(at(scores, tool), present[tool]);
      const rank = (countWhile(like, (other) => other < logit) + countWhile(like, (other) => other <= logit)) / 2;
      return Math.log((rank + 0.5) / (like.length + 0.5 - rank)) / PROBIT;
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

/** Turns one of our logits for a tool into such a detector's: it drops finds and makes stray ones, and says 0 below a threshold. */
function otherDetector(tools: number, random: () => number): (logit: number, tool: number) => number {
  const [threshold, slope] = [2 * random(), 0.5 + 1.3 * random()];
  const faults = Array.from({ length: tools }, () => ({ drops: 0.5 * random() ** 1.5, strays: 0.06 * random() ** 3 }));
  return (logit, tool) => {
    const { drops, strays } = at(faults, tool);
    const own =
      random() < strays
        ? threshold + 3 * random() ** 2
        : random() < drops
          ? -Infinity
          : slope * logit + 3 * (random() - 0.5);
    return own < threshold ? -MAX_LOGIT : own;
  };
}

/** What a detector might say of `moments`. A tool that is not known there is taken to be absent. */
export function simulate(
  { logits, lingering, seconds }: Noise,
  moments: readonly Moment[],
  random: () => number,
): Step[] {
  const normal = (): number => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const reported = random() < OTHER_DETECTORS ? otherDetector(logits.length, random) : (logit: number) => logit;
  let slow = logits.map(normal);
  return moments.map(({ time }, index) => {
    const kept = Math.exp(((moments[index - 1]?.time ?? time) - time) / seconds);
    slow = slow.map((error) => kept * error + Math.sqrt(1 - kept ** 2) * normal());
    const scores = slow.map((error, tool) => {
      const rank = sigmoid(PROBIT * (Math.sqrt(lingering) * error + Math.sqrt(1 - lingering) * normal()));
      const like = at(at(logits, tool), situationOf(moments, index, tool));
      return sigmoid(reported(at(like, Math.min(like.length - 1, Math.floor(rank * like.length))), tool));
    });
    return { time, scores, present: scores.map((score) => score > 0.5) };
  });
}
