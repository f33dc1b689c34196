/** Changes to a case's vocabulary, label sets, notes, masks and safety view. */
import { put } from './arrays';
import {
  type CaseDocument,
  type LabelSet,
  laneKey,
  laneOf,
  type Mask,
  type Note,
  OUTSIDE_KEY,
  type SafetyView,
  withLane,
} from './document';
import { byStart, outside, over } from './intervals';
import { OUTSIDE_LANE, present, runsOf } from './lanes';
import { withoutObjects } from './scene-edits';
import {
  checkName,
  findLabel,
  type Kind,
  type Label,
  newLabel,
  ofKind,
  rivalsOf,
  type Term,
  tidyName,
  type Vocabulary,
  type Word,
  wordsOf,
} from './vocabulary';

function withWords(document: CaseDocument, words: readonly Word[]): CaseDocument {
  return {
    ...document,
    labels: ofKind(words, 'tool', 'phase') as Label[],
    terms: ofKind(words, 'anatomy', 'verb') as Term[],
  };
}

export function addLabel(document: CaseDocument, kind: Kind, name: string): CaseDocument {
  return withWords(document, [...wordsOf(document), newLabel(wordsOf(document), kind, name)]);
}

export function changeLabel(
  document: CaseDocument,
  id: string,
  change: Partial<Pick<Label, 'name' | 'colour' | 'definition'>>,
): CaseDocument {
  const words = wordsOf(document).map((label, _, all) => {
    if (label.id !== id) return label;
    const name = tidyName(change.name ?? label.name);
    checkName(
      name,
      rivalsOf(all, label.kind).filter((other) => other !== label),
    );
    return { ...label, ...change, name };
  });
  return withWords(document, words);
}

/** Its intervals, objects and relations go with it, from every set. */
export function removeLabel(document: CaseDocument, { id, kind }: Word): CaseDocument {
  const relations = document.relations.filter(({ verb }) => verb !== id);
  const pruned = withoutObjects({ ...document, relations }, ({ label }) => label === id);
  return document.sets.reduce<CaseDocument>(
    (changed, set) =>
      withLane(changed, set.id, laneOf({ id, kind }), (runs) =>
        kind === 'phase' ? runs.filter(({ value }) => value !== id) : [],
      ),
    withWords(
      pruned,
      wordsOf(document).filter((word) => word.id !== id),
    ),
  );
}

/** Takes a preset's words in place of those that nothing is labelled with. */
export function adoptPreset(document: CaseDocument, preset: Vocabulary): CaseDocument {
  const used = new Set([
    ...Object.values(document.lanes).flatMap((runs) => runs.map(({ value }) => value)),
    ...document.objects.map(({ label }) => label),
    ...document.relations.map(({ verb }) => verb),
  ]);
  const wanted = wordsOf(preset);
  const isDecided = ({ id }: Word): boolean =>
    used.has(id) || document.sets.some((set) => laneKey(set.id, id) in document.lanes);
  const kept = wordsOf(document).filter((word) => isDecided(word) || wanted.some(({ id }) => id === word.id));
  return wanted
    .filter(({ id, kind, name }) => !findLabel(rivalsOf(kept, kind), name) && !kept.some((word) => word.id === id))
    .reduce((changed, { kind, name }) => addLabel(changed, kind, name), withWords(document, kept));
}

/** Adds a set, or replaces the one with its id. */
export function putSet(document: CaseDocument, set: LabelSet): CaseDocument {
  return { ...document, sets: put(document.sets, set) };
}

export function removeSet(document: CaseDocument, id: string): CaseDocument {
  if (document.sets.length === 1) throw new Error('A case needs one label set.');
  const lanes = Object.fromEntries(Object.entries(document.lanes).filter(([key]) => !key.startsWith(laneKey(id, ''))));
  const sets = document.sets.filter((set) => set.id !== id);
  return withoutObjects({ ...document, sets, lanes }, ({ set }) => set === id);
}

/** Adds a note, or replaces the one with its id. A note with no text is removed. */
export function putNote(document: CaseDocument, note: Note): CaseDocument {
  const others = document.notes.filter(({ id }) => id !== note.id);
  return {
    ...document,
    notes: note.text.trim() ? [...others, { ...note, text: note.text.trim() }].sort(byStart) : others,
  };
}

/** Adds a mask, or replaces the one with its id. */
export function putMask(document: CaseDocument, mask: Mask): CaseDocument {
  return { ...document, masks: put(document.masks, mask) };
}

export function removeMask(document: CaseDocument, id: string): CaseDocument {
  return { ...document, masks: document.masks.filter((mask) => mask.id !== id) };
}

export function changeSafety(document: CaseDocument, change: Partial<SafetyView>): CaseDocument {
  const blank = { frame: null, triangle: false, plate: false, structures: false };
  return { ...document, safety: [{ ...blank, ...document.safety[0], ...change }] };
}

/** What another copy of the case has outside its label sets: all that it hides, and its safety view if this has none. */
export function withSharedParts(document: CaseDocument, other: CaseDocument): CaseDocument {
  const added = other.masks.filter(({ id }) => !document.masks.some((mask) => mask.id === id));
  const safety = document.safety.length > 0 ? document.safety : other.safety;
  return withLane({ ...document, safety, masks: document.masks.concat(added) }, '', OUTSIDE_LANE, (runs) =>
    over(runs, outside(present(runsOf(other.lanes, OUTSIDE_KEY)), present(runs))),
  );
}
