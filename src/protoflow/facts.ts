import type { PhaseDescription } from './model-file';

/** What the page knows of a phase model. */
export interface PhaseFacts extends Pick<PhaseDescription, 'title' | 'inputs' | 'far'> {
  phases: { id: string; name: string }[];
  prototypes: Pick<PhaseDescription['prototypes'][number], 'name' | 'examples'>[];
}

export function phaseFactsOf({ title, inputs, phases, prototypes, far }: PhaseDescription): PhaseFacts {
  return {
    title,
    inputs,
    phases: phases.map(({ id, name }) => ({ id, name })),
    prototypes: prototypes.map(({ name, examples }) => ({ name, examples })),
    far,
  };
}
