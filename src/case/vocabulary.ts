/** `name` is the spelling in files and models; `title` is the one on screen. */
export interface Label {
  name: string;
  title: string;
  colour: string;
}

// Okabe and Ito's colour-blind-safe set, lightened where it would sink into a dark page.
const COLOURS = ['#56b4e9', '#ffb02e', '#1fc999', '#f291d0', '#ff7a45', '#8f8cff', '#f0e442', '#f2f2f2'] as const;

export const CHOLECYSTECTOMY_TOOLS = [
  'Grasper',
  'Bipolar',
  'Hook',
  'Scissors',
  'Clipper',
  'Irrigator',
  'SpecimenBag',
] as const;

export type CholecystectomyTool = (typeof CHOLECYSTECTOMY_TOOLS)[number];

/** Labels for a model's tools. A preset tool keeps its colour wherever the model lists it. */
export function toolLabels(names: readonly string[]): Label[] {
  const known = [...new Set([...CHOLECYSTECTOMY_TOOLS, ...names])];
  return names.map((name) => ({
    name,
    title: name.replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (capital) => ` ${capital.toLowerCase()}`),
    colour: COLOURS[known.indexOf(name) % COLOURS.length] ?? COLOURS[0],
  }));
}
