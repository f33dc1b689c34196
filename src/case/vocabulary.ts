/** `name` is the spelling in files and models; `title` is the one on screen. */
export interface Label {
  name: string;
  title: string;
  colour: string;
}

// Okabe and Ito's colour-blind-safe set, lightened where it would sink into a dark page.
const COLOURS = ['#56b4e9', '#f0e442', '#1fc999', '#e58fc0', '#ffa62b', '#8f8cff', '#f2f2f2', '#ff6f3c'] as const;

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
