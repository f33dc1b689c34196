/** What a training will do, worked out from the labels alone. */
import seedrandom from 'seedrandom';
import { at, grouped, sampleOf } from '../../case/arrays';
import { present, runsOf } from '../../case/lanes';
import { modelLabel } from '../../case/proposals';
import { nameKey, ofKind, titleOf } from '../../case/vocabulary';
import { MAX_TOOLS } from '../limits';
import { type Balanced, balance } from './balance';
import { countOf, type Example, examplesOf, type LabelledCase } from './examples';
import { PER_SUPERCLASS, type Schedule, type Settings, scheduleOf } from './settings';
import { type Split, splitExamples } from './split';

const LEAST = { training: 20, validation: 3, ofNewTool: 5 };
const MOST = { validation: 3000, calibration: 1000, balanced: 40_000 };
const VALIDATION_BLOCK = 100;

export interface Plan extends Split {
  tools: string[];
  balanced: Balanced<Example>;
  /** Training frames as they come, for their real prevalence. */
  calibration: Example[];
  schedule: Schedule;
  remarks: string[];
}

/** The tools that people have marked as in view, and that `known` lacks. */
function unknownTools(cases: readonly LabelledCase[], known: readonly string[]): string[] {
  const names = cases.flatMap(({ labels, lanes }) => {
    const taken = new Set(known.map((name) => modelLabel(labels, name)));
    return ofKind(labels, 'tool').filter((label) => !taken.has(label) && present(runsOf(lanes, label.id)).length > 0);
  });
  return [...grouped(names, ({ name }) => nameKey(name)).values()].map((alike) => at(alike, 0).name);
}

function whyUnlearnable(training: Example[], tool: number): string | undefined {
  if (countOf(training, tool, true) < LEAST.ofNewTool)
    return 'too few training frames show it. Label it for a few seconds, in two places or more.';
  if (countOf(training, tool, false) < LEAST.ofNewTool)
    return 'nothing says when it is out of view. On Annotate, mark a range around it with I and O, and accept that.';
  return undefined;
}

/** Runs of seconds spread through the whole, so that they can still be scored as sequences. */
function thinned(seconds: Example[]): Example[] {
  const stride = Math.ceil(seconds.length / MOST.validation);
  return seconds.filter((_, index) => Math.floor(index / VALIDATION_BLOCK) % stride === 0);
}

/** `known` is the tools of the head that training goes on from. Throws if there is too little to learn from. */
export function planTraining(cases: readonly LabelledCase[], known: readonly string[], settings: Settings): Plan {
  const remarks: string[] = [];
  const splitFor = (tools: string[]): Split => {
    if (tools.length > MAX_TOOLS)
      throw new Error(`That makes ${tools.length} tools, and a model can have ${MAX_TOOLS}.`);
    return splitExamples(
      cases,
      cases.flatMap((each, from) => examplesOf(each, from, tools)),
      known.length,
    );
  };
  const named = [...known, ...unknownTools(cases, known)];
  const first = splitFor(named);
  const tools = named.filter((name, tool) => {
    const reason = tool < known.length ? undefined : whyUnlearnable(first.training, tool);
    if (reason) remarks.push(`${titleOf({ name })} is left out: ${reason}`);
    return !reason;
  });
  const { by, training, validation: held } = tools.length === named.length ? first : splitFor(tools);
  const validation = thinned(held.filter(({ onSecond }) => onSecond));
  if (training.length < LEAST.training || validation.length < LEAST.validation) {
    const few = `There are too few labels to train on: ${training.length} frames to learn from and ${validation.length} to check with. Decide half a minute or more on Annotate. Unreviewed proposals are not used.`;
    throw new Error([few, ...remarks].join(' '));
  }

  const balancedAt = (most: number): Balanced<Example> => balance(training, most, seedrandom('balance'));
  let balanced = balancedAt(PER_SUPERCLASS[settings.method]);
  if (balanced.each * balanced.superclasses.length > MOST.balanced)
    balanced = balancedAt(Math.ceil(MOST.balanced / balanced.superclasses.length));
  const calibration = sampleOf(
    training.filter(({ onSecond }) => onSecond),
    MOST.calibration,
    seedrandom('calibration'),
  );
  const schedule = scheduleOf(settings, balanced.each * balanced.superclasses.length, known.length === 0);
  return { tools, by, training, validation, balanced, calibration, schedule, remarks };
}

/** A plan without its frames, for the screen. */
export interface Outline extends Pick<Plan, 'tools' | 'by' | 'schedule' | 'remarks'> {
  newTools: string[];
  frames: { training: number; validation: number };
  /** The titles of the cases that validation is taken from. */
  heldOut: string[];
  /** For each combination, its frames before and after balancing, and how many of the latter are distinct. */
  combinations: { tools: number[]; before: number; after: number; distinct: number }[];
}

export function outlineOf(plan: Plan, cases: readonly LabelledCase[], known: readonly string[]): Outline {
  const { tools, by, schedule, remarks, training, validation, balanced } = plan;
  return {
    tools,
    by,
    schedule,
    remarks,
    newTools: tools.slice(known.length),
    frames: { training: training.length, validation: validation.length },
    heldOut: [...new Set(validation.map(({ from }) => from))].map((from) => at(cases, from).title),
    combinations: balanced.combinations.map(({ tools: members, frames, kept }) => ({
      tools: members,
      before: frames,
      after: kept.length && balanced.each,
      distinct: kept.length,
    })),
  };
}
