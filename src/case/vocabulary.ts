import { colourFor, PRESETS } from './presets';

export type LabelKind = 'tool' | 'phase';
/** What scene graphs speak of besides tools. These have no lanes. */
export type TermKind = 'anatomy' | 'verb';
export type Kind = LabelKind | TermKind;

export interface Label<OfKind extends Kind = LabelKind> {
  /** Never changes, so labels and a model's proposals follow a rename. A preset's is made from its first name. */
  id: string;
  kind: OfKind;
  /** The spelling in files. */
  name: string;
  colour: string;
  definition: string;
}

export type Term = Label<TermKind>;
export type Word = Label<Kind>;

export interface Vocabulary {
  labels: readonly Label[];
  terms: readonly Term[];
}

export const wordsOf = ({ labels, terms }: Vocabulary): Word[] => [...labels, ...terms];

/** Spans that files carry as if they were labels. No label may take their names. */
export const MARKERS = { unreviewed: 'Unreviewed', unsure: 'Unsure' } as const;
export const MAX_LABELS = 200;
export const MAX_NAME_LENGTH = 200;

/** On screen, "SpecimenBag" is "Specimen bag". Other names stay as they were typed. */
export function titleOf({ name }: Pick<Label, 'name'>): string {
  // Cholec80's spelling drops the word.
  if (name === 'ClippingCutting' || name === 'CleaningCoagulation') return name.replace(/gC/, 'g and c');
  return /^([A-Z][a-z]+)+$/.test(name) ? name.replace(/(?<=.)[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`) : name;
}

// CholecT50's and CAT-SG's spellings, and common ones.
const SPELLINGS = new Map([
  ['carlottriangledissection', 'calottriangledissection'],
  ['clippingandcutting', 'clippingcutting'],
  ['cleaningandcoagulation', 'cleaningcoagulation'],
  ['gallbladderextraction', 'gallbladderretraction'],
  ['hydrodissetion', 'hydrodissection'],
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
export function findLabel<Item extends Pick<Word, 'id' | 'name'>>(
  labels: readonly Item[],
  name: string,
): Item | undefined {
  const key = nameKey(name);
  return labels.find((label) => nameKey(label.name) === key) ?? labels.find((label) => nameKey(label.id) === key);
}

export const isMarker = (name: string): boolean => Object.hasOwn(MARKERS, nameKey(name));

export function ofKind<Item extends Pick<Word, 'kind'>>(labels: readonly Item[], ...kinds: Kind[]): Item[] {
  return labels.filter((label) => kinds.includes(label.kind));
}

export function tidyName(name: string): string {
  return name.replace(/[\s\p{Cc}]+/gu, ' ').trim();
}

/** Throws the reason why `name` cannot join `others`. */
export function checkName(name: string, others: readonly Word[]): void {
  const key = nameKey(name);
  if (key === '') throw new Error('A label needs a name.');
  if (name.length > MAX_NAME_LENGTH) throw new Error(`A label's name can have ${MAX_NAME_LENGTH} characters at most.`);
  if (isMarker(name)) throw new Error(`"${name}" is kept for marking spans in files.`);
  if (others.some((label) => nameKey(label.name) === key))
    throw new Error(`There is a label called "${name}" already.`);
  if (others.length >= MAX_LABELS) throw new Error(`A case can have ${MAX_LABELS} labels at most.`);
}

/** The words whose names one of this kind may not share. A tool "Clip" can stand beside the verb. */
export const rivalsOf = (words: readonly Word[], kind: Kind): Word[] =>
  kind === 'tool' || kind === 'phase' ? ofKind(words, 'tool', 'phase') : ofKind(words, kind);

export const presetWords = (): Word[] => Object.values(PRESETS).flatMap(wordsOf);

/** A label to add to `labels`. A preset's name brings its spelling, colour and definition. */
export function newLabel<OfKind extends Kind>(labels: readonly Word[], kind: OfKind, typed: string): Label<OfKind> {
  const name = tidyName(typed);
  checkName(name, rivalsOf(labels, kind));
  const known = findLabel(ofKind(presetWords(), kind), name);
  if (known && !labels.some(({ id }) => id === known.id)) return known as Label<OfKind>;
  return { id: crypto.randomUUID(), kind, name, colour: colourFor(ofKind(labels, kind).length), definition: '' };
}
