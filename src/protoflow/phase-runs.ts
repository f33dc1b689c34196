import { type FrameTable, framesOfSeconds } from '../case/frame-table';
import { byStart, runsWhere } from '../case/intervals';
import { asRuns, type Run } from '../case/lanes';
import type { Naming } from '../case/scene-words';
import type { Label } from '../case/vocabulary';
import { placesIn } from './course';
import type { PhaseFacts } from './facts';

/** The lane that accepting a model's chapters would give. `phases` are the model's; one that the case lacks is left out. */
export function phaseRuns(
  phases: readonly Naming[],
  labels: readonly Label[],
  table: FrameTable,
  chapters: Int16Array,
): Run[] {
  return [...placesIn(phases, labels, 'phase')]
    .flatMap(([id, phase]) => {
      const spans = runsWhere(chapters.length, (second) => chapters[second] === phase)
        .map((seconds) => framesOfSeconds(table, seconds))
        .filter(({ start, end }) => start < end);
      return asRuns(spans, id, 'accepted');
    })
    .sort(byStart);
}

/** Whether a model knows some of a case's phases, and some of its tools. */
export function fitsLabels(
  { phases, inputs }: Pick<PhaseFacts, 'phases' | 'inputs'>,
  labels: readonly Label[],
): boolean {
  return (
    placesIn(phases, labels, 'phase').size > 0 &&
    (inputs.tools.length === 0 || placesIn(inputs.tools, labels, 'tool').size > 0)
  );
}
