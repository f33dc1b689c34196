import type { Helpers } from '../../src/protoflow/training/fit';
import type { Lesson } from '../../src/protoflow/training/material';
import type { Split } from '../../src/protoflow/training/split';
import type { Coach } from '../../src/tensor/learning';
import { operationsOf } from './operations';
import { detector, partlyDrawn } from './spoil';

export const helpersOf = (coach: Coach = { stepped: () => {} }): Helpers => ({
  coach: () => coach,
  progressed: () => {},
  breathe: () => {},
});

const weighted = (lessons: Lesson[], weight: number): Lesson[] => lessons.map((lesson) => ({ ...lesson, weight }));

/** Both kinds of graph together, a quarter of them triplets. The tools come as labelled, and as our detector sees them. */
export async function jointSplit(): Promise<Split> {
  const detect = await detector();
  const detected = (lessons: Lesson[], smoothed: boolean): Promise<Lesson[]> =>
    Promise.all(lessons.map((lesson) => detect(lesson, smoothed)));
  const [triplets, tools] = [await operationsOf('triplets', 'train'), await operationsOf('tools', 'train')];
  return {
    training: [
      ...weighted(triplets, 1.5),
      ...weighted(triplets.map(partlyDrawn), 0.5),
      ...weighted(tools, 1),
      ...weighted(await detected(tools, true), 0.5),
      ...weighted(await detected(tools, false), 0.15),
    ],
    validation: [
      ...(await operationsOf('triplets', 'val')),
      ...(await detected(await operationsOf('tools', 'val'), true)),
    ],
  };
}
