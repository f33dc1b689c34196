/** What a question asks and what is right. Those made from labels read only what a person has decided. */
import { at } from '../case/arrays';
import { reviewedSpans } from '../case/document';
import { byStart, type Interval, itemAt, outside, overlapping, union } from '../case/intervals';
import { GRAPH_LANE, PHASE_LANE, present, runsOf } from '../case/lanes';
import type { Area, Point } from '../case/reading';
import { titleIn } from '../case/scene-words';
import { scenesAt } from '../case/scenes';
import { type Label, ofKind, titleOf, wordsOf } from '../case/vocabulary';
import { phaseAfter, scenesOf, unfit } from './labels';
import { type Clip, framesOf, LIMITS, type Pause, type Question } from './lesson';

export interface Choice {
  text: string;
  right: boolean;
}

/** Either choices, of which `several` may be ticked, or areas to point into. */
export interface Asked {
  prompt: string;
  choices: Choice[];
  several?: boolean;
  areas?: Area[];
}

export interface Answer {
  chosen: number[];
  point?: Point;
}

// A box is drawn tight on a tool's tip, and a finger is not that exact.
const LEEWAY = 0.02;

function reviewed(clip: Clip): Interval[] {
  const { labels, lanes } = scenesOf(clip);
  return outside(reviewedSpans(labels, lanes), unfit(clip));
}

/** The right ones and, up to the number of keys, their neighbours in the vocabulary. */
function among(labels: readonly Label[], right: readonly (string | undefined)[]): Choice[] {
  const all = labels.map((label) => ({ text: titleOf(label), right: right.includes(label.id) }));
  let spare = LIMITS.choices - all.filter((choice) => choice.right).length;
  // From a place that follows from the answer but does not give it away.
  const from = (5 * all.findIndex((choice) => choice.right)) % Math.max(1, all.length - spare);
  return all.filter((choice, index) => choice.right || (index >= from && spare-- > 0));
}

function toolsAt(clip: Clip, frame: number): Asked | undefined {
  if (!itemAt(reviewed(clip), frame)) return undefined;
  const { labels, lanes } = scenesOf(clip);
  const tools = ofKind(labels, 'tool');
  const inView = tools.map(({ id }) => itemAt(runsOf(lanes, id), frame)?.value);
  return { prompt: 'Which tools are in view?', choices: among(tools, inView), several: true };
}

function phaseChoice(clip: Clip, prompt: string, phase: string | undefined): Asked | undefined {
  const phases = ofKind(clip.document.labels, 'phase');
  return phases.length > 1 && phases.some(({ id }) => id === phase)
    ? { prompt, choices: among(phases, [phase]) }
    : undefined;
}

/** The one tool that enters first after `frame`, with every tool decided until then. */
function nextTool(clip: Clip, frame: number): Asked | undefined {
  const { labels, lanes } = scenesOf(clip);
  const tools = ofKind(labels, 'tool');
  const until = itemAt(reviewed(clip), frame)?.end ?? frame;
  const [first, second] = tools
    .flatMap(({ id }) => union(present(runsOf(lanes, id))).map((span) => ({ ...span, id })))
    .filter(({ start }) => start > frame && start < until)
    .sort(byStart);
  return first && first.start !== second?.start
    ? { prompt: 'Which tool comes into view next?', choices: among(tools, [first.id]) }
    : undefined;
}

/** The boxes that a person has drawn on this frame, by label. */
function boxesAt(clip: Clip, frame: number): { label: string; box: Area }[] {
  const source = scenesOf(clip);
  if (!itemAt(runsOf(source.lanes, GRAPH_LANE), frame)) return [];
  return (scenesAt(source, [frame])[0]?.nodes ?? []).flatMap(({ label, box }) => (box ? [{ label, box }] : []));
}

/** Nothing, if the labels do not settle it or the teacher has not finished writing it. */
export function askedAt(clip: Clip, { frame, question }: Pick<Pause, 'frame' | 'question'>): Asked | undefined {
  if (question?.kind === 'choice') {
    const choices = question.choices.filter(({ text }) => text.trim());
    const right = choices.filter((choice) => choice.right).length;
    return question.prompt.trim() && choices.length > 1 && right > 0
      ? { prompt: question.prompt, choices, several: right > 1 }
      : undefined;
  }
  if (question?.kind === 'place')
    return question.prompt.trim() && question.area
      ? { prompt: question.prompt, choices: [], areas: [question.area] }
      : undefined;
  if (!question || itemAt(unfit(clip), frame)) return undefined;
  const phases = runsOf(scenesOf(clip).lanes, PHASE_LANE);
  switch (question.kind) {
    case 'tools':
      return toolsAt(clip, frame);
    case 'phase':
      return phaseChoice(clip, 'Which phase is this?', itemAt(phases, frame)?.value);
    case 'next':
      return (
        nextTool(clip, frame) ??
        phaseChoice(clip, 'Which phase comes next?', phaseAfter(phases, frame, framesOf(clip), clip.phaseAfter))
      );
    case 'point': {
      const areas = boxesAt(clip, frame).flatMap(({ label, box }) => (label === question.label ? [box] : []));
      const prompt = `Point at the ${titleIn(wordsOf(clip.document), question.label).toLowerCase()}.`;
      return areas.length > 0 ? { prompt, choices: [], areas } : undefined;
    }
  }
}

export function isRight({ choices, areas }: Asked, { chosen, point }: Answer): boolean {
  if (!areas) return choices.every(({ right }, index) => right === chosen.includes(index));
  const [x, y] = point ?? [-1, -1];
  return areas.some(([left, top, right, bottom]) => Math.max(left - x, x - right, top - y, y - bottom) <= LEEWAY);
}

export const listed = (choices: readonly Choice[]): string => choices.map(({ text }) => text).join(', ') || 'None';

export const rightAnswer = ({ choices, areas }: Asked): string =>
  areas ? 'The outlined place' : listed(choices.filter(({ right }) => right));

/** Every question that the labels could ask at a frame, whether or not they settle it. */
export function questionsFromLabels(clip: Clip, frame: number): Question[] {
  const labels = new Set(boxesAt(clip, frame).map(({ label }) => label));
  return [
    { kind: 'tools' },
    { kind: 'phase' },
    { kind: 'next' },
    ...[...labels].map((label): Question => ({ kind: 'point', label })),
  ];
}

// Where in a clip each kind is best asked. What comes next is asked before it has come.
const BEST_SHARES = { next: 0.15, tools: 0.4, point: 0.6, phase: 0.85 };
const TRIED_FRAMES = 60;

/** A pause point for each kind of question that the clip lacks and its labels settle, away from where labels change. */
export function suggestedPauses(clip: Clip): Pause[] {
  const frames = framesOf(clip);
  const step = Math.ceil(frames / TRIED_FRAMES);
  const lanes = Object.values(scenesOf(clip).lanes);
  const isSteady = (frame: number): boolean =>
    lanes.every(
      (runs) =>
        new Set(overlapping(runs, { start: frame - 2 * step, end: frame + 2 * step }).map(({ value }) => value)).size <
        2,
    );
  const added: Pause[] = [];
  for (const [kind, share] of Object.entries(BEST_SHARES)) {
    if (clip.pauses.some(({ question }) => question?.kind === kind)) continue;
    const cost = (frame: number): number => Math.abs(frame / frames - share) + (isSteady(frame) ? 0 : 1);
    const candidates = Array.from({ length: Math.ceil(frames / step) }, (_, index) => index * step)
      .filter((frame) => ![...clip.pauses, ...added].some((pause) => pause.frame === frame))
      .flatMap((frame) => questionsFromLabels(clip, frame).map((question) => ({ frame, question })))
      .filter((pause) => pause.question.kind === kind && askedAt(clip, pause))
      .sort((a, b) => cost(a.frame) - cost(b.frame));
    if (candidates.length > 0) added.push({ ...at(candidates, 0), reveal: false, marks: [] });
  }
  // Only the last reveals, since that would answer any that followed.
  const last = Math.max(...[...clip.pauses, ...added].map(({ frame }) => frame));
  return added.map((pause) => ({ ...pause, reveal: pause.frame === last })).sort((a, b) => a.frame - b.frame);
}
