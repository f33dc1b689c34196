/** A learner's labelling of a clip, and its score against the teacher's decisions. */

import { agreements } from '../case/comparison';
import { laneOf } from '../case/document';
import { type Interval, itemAt, outside, over } from '../case/intervals';
import { ABSENT, asRuns, type Lanes, overlay, type Run, runsOf } from '../case/lanes';
import { mean } from '../case/numbers';
import type { Label } from '../case/vocabulary';
import { scenesOf, unfit } from './labels';
import { type Clip, framesOf } from './lesson';

export interface LabelScore {
  label: Label;
  /** Twice the frames that both gave it, over the sum of those that each did. */
  overlap: number;
}

/** The teacher's decisions, where the picture is sharp and they were sure. */
export function answerLanes(clip: Clip): Lanes {
  const { lanes } = scenesOf(clip);
  return Object.fromEntries(Object.entries(lanes).map(([lane, runs]) => [lane, outside(runs, unfit(clip))]));
}

/** Those whose lane the teacher has decided somewhere in the clip. */
export function practisedLabels(clip: Clip): Label[] {
  const lanes = answerLanes(clip);
  return clip.document.labels.filter((label) => runsOf(lanes, laneOf(label)).length > 0);
}

export function canPractise(clip: Clip): boolean {
  const lanes = answerLanes(clip);
  return clip.document.labels.some((label) => runsOf(lanes, laneOf(label)).some(({ value }) => value === label.id));
}

/** A learner leaves nothing unreviewed: what they did not mark is absent. */
const filled = (runs: readonly Run[], frames: number): Run[] =>
  over(asRuns([{ start: 0, end: frames }], ABSENT, 'set'), runs);

/** Turns a label on or off from `frame` until its lane next changes. */
export function toggled(lanes: Lanes, label: Label, frame: number, frames: number): Lanes {
  const runs = filled(runsOf(lanes, laneOf(label)), frames);
  const { end, value } = itemAt(runs, frame) as Run;
  const span: Interval = { start: frame, end };
  return { ...lanes, [laneOf(label)]: overlay(runs, asRuns([span], value === label.id ? ABSENT : label.id, 'set')) };
}

/** For each label that either side used. A label that both left out earns nothing, or an empty try would score well. */
export function scoresOf(clip: Clip, learner: Lanes): LabelScore[] {
  const labels = practisedLabels(clip);
  const tried = labels.map((label) => [laneOf(label), filled(runsOf(learner, laneOf(label)), framesOf(clip))]);
  return agreements(labels, answerLanes(clip), Object.fromEntries(tried)).flatMap(({ label, f1 }) =>
    Number.isNaN(f1) ? [] : [{ label, overlap: f1 }],
  );
}

export const meanOverlap = (scores: readonly LabelScore[]): number => mean(scores.map(({ overlap }) => overlap));
