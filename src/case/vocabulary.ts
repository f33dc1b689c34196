export type LabelKind = 'tool' | 'phase';

export interface Label {
  /** Never changes, so labels and a model's proposals follow a rename. A preset's is its first name. */
  id: string;
  kind: LabelKind;
  /** The spelling in files. */
  name: string;
  colour: string;
  definition: string;
}

// Okabe and Ito's colour-blind-safe set, lightened where it would sink into a dark page.
const COLOURS = ['#56b4e9', '#ffb02e', '#1fc999', '#f291d0', '#ff7a45', '#8f8cff', '#f0e442', '#f2f2f2'] as const;

const TOOLS = {
  Grasper: 'Blunt, windowed jaws that hold or retract tissue.',
  Bipolar: 'Coagulating forceps, usually with blue insulation behind the jaws.',
  Hook: 'An L-shaped electrode on a white collar, for dissection.',
  Scissors: 'Two blades, most often on the cystic duct and artery.',
  Clipper: 'A wide applier that closes clips on the duct and artery.',
  Irrigator: 'A steel tube with side holes, for rinsing and suction.',
  SpecimenBag: 'The retrieval bag for the gallbladder, open or closed.',
};

const PHASES = {
  Preparation: 'From entry until dissection starts: placing trocars and exposing the gallbladder.',
  CalotTriangleDissection: 'Freeing the cystic duct and artery, until the clipper comes in.',
  ClippingCutting: 'Clipping and dividing the cystic duct and artery.',
  GallbladderDissection: 'Separating the gallbladder from the liver bed.',
  GallbladderPackaging: 'Putting the gallbladder into the bag.',
  CleaningCoagulation: 'Rinsing, suction and stopping bleeding.',
  GallbladderRetraction: 'Drawing the bag out through a port.',
};

export type CholecystectomyTool = keyof typeof TOOLS;
export const CHOLECYSTECTOMY_TOOLS = Object.keys(TOOLS) as CholecystectomyTool[];
/** In the order of Cholec80's phase numbers. */
export const CHOLECYSTECTOMY_PHASES = Object.keys(PHASES);

/** Spans that files carry as if they were labels. No label may take their names. */
export const MARKERS = { unreviewed: 'Unreviewed', unsure: 'Unsure' } as const;
export const MAX_LABELS = 200;
export const MAX_NAME_LENGTH = 200;

export const colourFor = (index: number): string => COLOURS[index % COLOURS.length] ?? COLOURS[0];

const preset = (kind: LabelKind, definitions: Record<string, string>, rule = ''): Label[] =>
  Object.entries(definitions).map(([name, definition], index) => ({
    id: name,
    kind,
    name,
    colour: colourFor(index),
    definition: definition + rule,
  }));

export const CHOLECYSTECTOMY: readonly Label[] = [
  ...preset('tool', TOOLS, ' It counts when half of its tip shows.'),
  ...preset('phase', PHASES),
];

/** On screen, "SpecimenBag" is "Specimen bag". Other names stay as they were typed. */
export function titleOf({ name }: Pick<Label, 'name'>): string {
  return /^([A-Z][a-z]+)+$/.test(name) ? name.replace(/(?<=.)[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`) : name;
}

// CholecT50's spellings, and common ones.
const SPELLINGS = new Map([
  ['carlottriangledissection', 'calottriangledissection'],
  ['clippingandcutting', 'clippingcutting'],
  ['cleaningandcoagulation', 'cleaningcoagulation'],
  ['gallbladderextraction', 'gallbladderretraction'],
]);

/** Alike for names that differ only in case, spaces, hyphens, underscores and a final full stop. */
export function nameKey(name: string): string {
  const key = name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]|\.\s*$/g, '');
  return SPELLINGS.get(key) ?? key;
}

/** The label with this name or, failing that, the one that had it before a rename. */
export function findLabel(labels: readonly Label[], name: string): Label | undefined {
  const key = nameKey(name);
  return labels.find((label) => nameKey(label.name) === key) ?? labels.find((label) => nameKey(label.id) === key);
}

export const isMarker = (name: string): boolean => Object.hasOwn(MARKERS, nameKey(name));

export function ofKind(labels: readonly Label[], kind: LabelKind): Label[] {
  return labels.filter((label) => label.kind === kind);
}

export function tidyName(name: string): string {
  return name.replace(/[\s\p{Cc}]+/gu, ' ').trim();
}

/** Throws the reason why `name` cannot join `others`. */
export function checkName(name: string, others: readonly Label[]): void {
  const key = nameKey(name);
  if (key === '') throw new Error('A label needs a name.');
  if (name.length > MAX_NAME_LENGTH) throw new Error(`A label's name can have ${MAX_NAME_LENGTH} characters at most.`);
  if (isMarker(name)) throw new Error(`"${name}" is kept for marking spans in files.`);
  if (others.some((label) => nameKey(label.name) === key))
    throw new Error(`There is a label called "${name}" already.`);
  if (others.length >= MAX_LABELS) throw new Error(`A case can have ${MAX_LABELS} labels at most.`);
}

/** A label to add to `labels`. A preset's name brings its spelling, colour and definition. */
export function newLabel(labels: readonly Label[], kind: LabelKind, typed: string): Label {
  const name = tidyName(typed);
  checkName(name, labels);
  const known = findLabel(ofKind(CHOLECYSTECTOMY, kind), name);
  if (known && !labels.some(({ id }) => id === known.id)) return known;
  return { id: crypto.randomUUID(), kind, name, colour: colourFor(ofKind(labels, kind).length), definition: '' };
}
