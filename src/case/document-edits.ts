/** Changes to a case's vocabulary, label sets and notes. */
import { type CaseDocument, type LabelSet, laneKey, laneOf, type Note, withLane } from './document';
import { byStart } from './intervals';
import { checkName, type Label, type LabelKind, newLabel, tidyName } from './vocabulary';

export function addLabel(document: CaseDocument, kind: LabelKind, name: string): CaseDocument {
  return { ...document, labels: [...document.labels, newLabel(document.labels, kind, name)] };
}

export function changeLabel(
  document: CaseDocument,
  id: string,
  change: Partial<Pick<Label, 'name' | 'colour' | 'definition'>>,
): CaseDocument {
  const labels = document.labels.map((label) => {
    if (label.id !== id) return label;
    const name = tidyName(change.name ?? label.name);
    checkName(
      name,
      document.labels.filter((other) => other !== label),
    );
    return { ...label, ...change, name };
  });
  return { ...document, labels };
}

/** Its intervals go with it, from every set. */
export function removeLabel(document: CaseDocument, label: Label): CaseDocument {
  const labels = document.labels.filter(({ id }) => id !== label.id);
  return document.sets.reduce<CaseDocument>(
    (changed, set) =>
      withLane(changed, set.id, laneOf(label), (runs) =>
        label.kind === 'tool' ? [] : runs.filter(({ value }) => value !== label.id),
      ),
    { ...document, labels },
  );
}

/** Adds a set, or replaces the one with its id. */
export function putSet(document: CaseDocument, set: LabelSet): CaseDocument {
  const index = document.sets.findIndex(({ id }) => id === set.id);
  return { ...document, sets: index < 0 ? [...document.sets, set] : document.sets.with(index, set) };
}

export function removeSet(document: CaseDocument, id: string): CaseDocument {
  if (document.sets.length === 1) throw new Error('A case needs one label set.');
  const lanes = Object.fromEntries(Object.entries(document.lanes).filter(([key]) => !key.startsWith(laneKey(id, ''))));
  return { ...document, sets: document.sets.filter((set) => set.id !== id), lanes };
}

/** Adds a note, or replaces the one with its id. A note with no text is removed. */
export function putNote(document: CaseDocument, note: Note): CaseDocument {
  const others = document.notes.filter(({ id }) => id !== note.id);
  return {
    ...document,
    notes: note.text.trim() ? [...others, { ...note, text: note.text.trim() }].sort(byStart) : others,
  };
}
