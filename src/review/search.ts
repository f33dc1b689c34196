/** Finding the moments of a library that answer a search. */
import { at } from '../case/arrays';
import { bridged, type Interval, outside, overlapping, union, within } from '../case/intervals';
import { ofKind, type Word } from '../case/vocabulary';
import { type Basis, basisOf, type Chronicle, type Track, trackOf } from './chronicle';
import { type Clause, describeQuery, readQuery } from './query';

export interface Searched {
  id: string;
  title: string;
  chronicle: Chronicle;
}

export interface Hit extends Interval {
  /** A note or a title rests on no label. */
  basis?: Basis;
  note?: string;
}

export interface Answer {
  understood: string;
  /** Each with its first moments, and how many it has. */
  cases: Map<string, { hits: Hit[]; count: number }>;
}

const MOST_HITS = 40;
/** Moments that are nearer than this are listed as one. */
const APART_SECONDS = 5;

interface Matched extends Pick<Track, 'present' | 'known'> {
  restsOn: Track[];
  notes: Chronicle['notes'];
}

function trackNamed(chronicle: Chronicle, meaning: readonly Word[]): Track {
  const first = at(meaning, 0);
  if (meaning.length === 1 && (first.kind === 'tool' || first.kind === 'phase')) return trackOf(chronicle, first);
  const fits = (words: string[]): boolean =>
    meaning.length === 1 ? words.includes(first.id) : meaning.every(({ id }, place) => words[place] === id);
  const present = union(chronicle.drawn.filter(({ words }) => fits(words)).flatMap((each) => each.present));
  return { present, known: chronicle.graphed, decided: chronicle.graphed };
}

function matched({ title, chronicle }: Searched, { text, meanings, special }: Clause): Matched {
  const whole = [{ start: 0, end: chronicle.duration }];
  if (special === 'unusual') {
    const present = union(chronicle.flags);
    return { present, known: whole, restsOn: [{ present, known: whole, decided: [] }], notes: [] };
  }
  if (special === 'no tool') {
    const restsOn = ofKind(chronicle.labels, 'tool').map((tool) => trackOf(chronicle, tool));
    const known = restsOn.reduce((spans, track) => within(spans, track.known), restsOn.length > 0 ? whole : []);
    return { present: outside(known, union(restsOn.flatMap(({ present }) => present))), known, restsOn, notes: [] };
  }
  const notes = chronicle.notes.filter((note) => note.text.toLowerCase().includes(text));
  if (meanings.length === 0)
    return { present: title.toLowerCase().includes(text) ? whole : union(notes), known: whole, restsOn: [], notes };
  const restsOn = meanings.map((meaning) => trackNamed(chronicle, meaning));
  const all = (part: 'present' | 'known'): Interval[] => union(restsOn.flatMap((track) => track[part]));
  return { present: all('present'), known: all('known'), restsOn, notes };
}

function hitsIn(searched: Searched, clauses: readonly Clause[]): { hits: Hit[]; count: number } {
  const { duration } = searched.chronicle;
  const groups: (Matched & Pick<Clause, 'operator'>)[] = [];
  for (const clause of clauses) {
    const [next, last] = [matched(searched, clause), groups.at(-1)];
    if (clause.operator !== 'or' || !last) groups.push({ ...next, operator: clause.operator });
    else {
      last.present = union([...last.present, ...next.present]);
      last.known = within(last.known, next.known);
      last.restsOn = [...last.restsOn, ...next.restsOn];
      last.notes = [...last.notes, ...next.notes];
    }
  }
  const kept = ({ operator, present, known, notes }: (typeof groups)[number], index: number): Interval[] => {
    // Unreviewed time is not "outside" anything.
    if (operator === 'without') return outside(known, present);
    if (operator === 'before') return present.slice(0, 1).map(({ start }) => ({ start: 0, end: start }));
    if (operator === 'after') return present.slice(-1).map(({ end }) => ({ start: end, end: duration }));
    // A note that names a tool is about it, but one that names a phase need not lie in it.
    return index === 0 ? union([...present, ...notes]) : present;
  };
  const spans = groups.map(kept).reduce(within, [{ start: 0, end: duration }]);
  const [restsOn, notes] = [groups.flatMap((group) => group.restsOn), groups.flatMap((group) => group.notes)];
  const listed = bridged(spans, APART_SECONDS);
  return {
    count: listed.length,
    hits: listed.slice(0, MOST_HITS).map((span) => ({
      ...span,
      basis: basisOf(restsOn, overlapping(spans, span)),
      note: notes.find(({ start, end }) => start < span.end && span.start < end)?.text,
    })),
  };
}

export function search(library: Iterable<Searched>, query: string): Answer {
  // Most cases share a vocabulary, and reading the query takes longer than answering it.
  const readings = new Map<string, Clause[]>();
  const answer: Answer = { understood: '', cases: new Map() };
  for (const searched of library) {
    const { labels, terms } = searched.chronicle;
    const vocabulary = [...labels, ...terms].map(({ id, name }) => `${id} ${name}`).join();
    const clauses = readings.get(vocabulary) ?? readQuery(query, searched.chronicle);
    readings.set(vocabulary, clauses);
    const found = clauses.length > 0 ? hitsIn(searched, clauses) : undefined;
    if (!answer.understood || (found?.count && answer.cases.size === 0)) answer.understood = describeQuery(clauses);
    if (found?.count) answer.cases.set(searched.id, found);
  }
  return answer;
}
