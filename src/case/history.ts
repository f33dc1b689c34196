import type { CaseDocument } from './document';

/** A change to one of a document's lists: one by its name, or a lane by its key. */
export interface Splice {
  list: string;
  index: number;
  removed: object[];
  added: object[];
}

/** One undo step, as plain data. The same record is what autosave stores. */
export interface Edit {
  title: string;
  /** Milliseconds since 1970. */
  time: number;
  splices: Splice[];
}

type Lists = Map<string, readonly object[]>;

function listsOf({ lanes, ...others }: CaseDocument): Lists {
  return new Map<string, readonly object[]>([...Object.entries(others), ...Object.entries(lanes)]);
}

function documentOf(lists: Lists): CaseDocument {
  const isLane = ([name]: [string, unknown]): boolean => name.includes('/');
  return {
    ...Object.fromEntries([...lists].filter((list) => !isLane(list))),
    lanes: Object.fromEntries([...lists].filter((list) => isLane(list) && list[1].length > 0)),
  } as CaseDocument;
}

const alike = (a?: object, b?: object): boolean =>
  a === b || (a !== undefined && Object.entries(a).every(([field, value]) => b?.[field as keyof object] === value));

/** What turns `before` into `after`; nothing if they are alike. */
export function splicesBetween(before: CaseDocument, after: CaseDocument): Splice[] {
  const [old, now] = [listsOf(before), listsOf(after)];
  return [...new Set([...old.keys(), ...now.keys()])].flatMap((list) => {
    const [from = [], to = []] = [old.get(list), now.get(list)];
    if (from === to) return [];
    const shortest = Math.min(from.length, to.length);
    let index = 0;
    let tail = 0;
    while (index < shortest && alike(from[index], to[index])) index++;
    while (index + tail < shortest && alike(from.at(-1 - tail), to.at(-1 - tail))) tail++;
    const [removed, added] = [from.slice(index, from.length - tail), to.slice(index, to.length - tail)];
    return removed.length + added.length > 0 ? [{ list, index, removed, added }] : [];
  });
}

// Above this, spreading a list into a call overflows the stack.
const SPREAD_LIMIT = 10_000;

/** Each list is copied once however many splices touch it, so replaying a long history stays quick. */
function applySplices(document: CaseDocument, splices: Iterable<Splice>): CaseDocument {
  const lists = listsOf(document);
  const copies = new Map<string, object[]>();
  for (const { list, index, removed, added } of splices) {
    let items = copies.get(list) ?? [...(lists.get(list) ?? [])];
    if (added.length < SPREAD_LIMIT) items.splice(index, removed.length, ...added);
    else items = items.slice(0, index).concat(added, items.slice(index + removed.length));
    copies.set(list, items);
  }
  return documentOf(new Map([...lists, ...copies]));
}

/** A document with all of its edits. Those from `done` on have been undone, and can be redone. */
export interface History {
  document: CaseDocument;
  edits: readonly Edit[];
  done: number;
}

export function replay(base: CaseDocument, edits: readonly Edit[], done: number): History {
  return {
    document: applySplices(
      base,
      edits.slice(0, done).flatMap((edit) => edit.splices),
    ),
    edits,
    done,
  };
}

export function record(history: History, title: string, document: CaseDocument): History {
  const splices = splicesBetween(history.document, document);
  if (splices.length === 0) return history;
  return {
    document,
    edits: history.edits.slice(0, history.done).concat({ title, time: Date.now(), splices }),
    done: history.done + 1,
  };
}

export function undo(history: History): History {
  const splices = history.edits[history.done - 1]?.splices.map((splice) => ({
    ...splice,
    removed: splice.added,
    added: splice.removed,
  }));
  return splices ? { ...history, document: applySplices(history.document, splices), done: history.done - 1 } : history;
}

export function redo(history: History): History {
  const splices = history.edits[history.done]?.splices;
  return splices ? { ...history, document: applySplices(history.document, splices), done: history.done + 1 } : history;
}
