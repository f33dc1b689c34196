/** Reading a search such as "clipper outside clipping and cutting". */
import { at } from '../case/arrays';
import { bestFits, phraseText, readPhrase } from '../case/scene-words';
import { ofKind, titleOf, type Vocabulary, type Word, wordsOf } from '../case/vocabulary';

export type Operator = 'with' | 'without' | 'before' | 'after' | 'or';

export interface Clause {
  operator: Operator;
  /** As typed, to look for in notes and titles. */
  text: string;
  /** What it may name: a word alone, or a tool, a verb and a target. */
  meanings: Word[][];
  special?: 'unusual' | 'no tool';
}

export const MAX_QUERY_LENGTH = 200;
/** A triplet of names of three words each. */
const LONGEST_NAME = 9;
const SHORTEST_START = 3;

const OPERATORS = new Map<string, Operator>([
  ...['outside', 'without', 'not', 'no', 'except'].map((word) => [word, 'without'] as const),
  ['before', 'before'],
  ['after', 'after'],
  ['or', 'or'],
]);
const FILLERS = new Set('a an the and in of on during with while when is are was used seen view phase'.split(' '));
const SPECIALS = new Map<string, Clause['special']>([
  ...['unusual', 'deviation', 'deviations', 'flag', 'flags'].map((word) => [word, 'unusual'] as const),
  ['no tool', 'no tool'],
  ['no tools', 'no tool'],
]);

function meaningsOf(typed: string[], words: readonly Word[]): Word[][] {
  const isLoose = typed.some((each) => each.length < SHORTEST_START || OPERATORS.has(each));
  const names = bestFits(words, typed);
  // "clip" is a verb, and also the start of a tool and of a phase.
  const labels = bestFits(ofKind(words, 'tool', 'phase'), typed);
  const alone = [...new Set([...labels, ...names])].filter(
    (word) => !isLoose || titleOf(word).toLowerCase() === typed.join(' '),
  );
  if (alone.length > 0) return alone.map((word) => [word]);
  const last = at(typed, typed.length - 1);
  if (/[^s]s$/.test(last)) return meaningsOf(typed.with(-1, last.slice(0, -1)), words);
  return isLoose ? [] : readPhrase(typed.join(' '), words);
}

/** The longest name that the words begin with or, failing that, the first word as plain text. */
function leadingName(typed: string[], words: readonly Word[]): Omit<Clause, 'operator'> & { length: number } {
  for (let length = Math.min(LONGEST_NAME, typed.length); length > 0; length--) {
    const taken = typed.slice(0, length);
    const text = taken.join(' ');
    const special = SPECIALS.get(text);
    const isOpenEnded = [taken[0], taken.at(-1)].some((each) => FILLERS.has(each ?? ''));
    const meanings = special || isOpenEnded ? [] : meaningsOf(taken, words);
    if (special || meanings.length > 0) return { text, meanings, special, length };
  }
  return { text: at(typed, 0), meanings: [], length: 1 };
}

export function readQuery(query: string, vocabulary: Vocabulary): Clause[] {
  const words = wordsOf(vocabulary);
  const typed = query
    .slice(0, MAX_QUERY_LENGTH)
    .toLowerCase()
    .replace(/['’]s\b/g, '')
    .replaceAll('&', ' and ')
    .split(/[\s,;"“”?]+/)
    .filter(Boolean);
  const clauses: Clause[] = [];
  let operator: Operator = 'with';
  while (typed.length > 0) {
    const { length, ...name } = leadingName(typed, words);
    const isPlain = !name.special && name.meanings.length === 0;
    typed.splice(0, length);
    if (isPlain && OPERATORS.has(name.text)) operator = OPERATORS.get(name.text) as Operator;
    else if (!isPlain || !FILLERS.has(name.text)) {
      clauses.push({ ...name, operator });
      operator = 'with';
    }
  }
  return clauses;
}

/** How a search was understood, to show beside its results. */
export function describeQuery(clauses: readonly Clause[]): string {
  const parts = clauses.map(({ operator, text, meanings, special }, index) => {
    const names = meanings.slice(0, 3).map(phraseText).join(' / ') + (meanings.length > 3 ? ' / …' : '');
    const isPhase = meanings[0]?.[0]?.kind === 'phase';
    const joining =
      isPhase && operator === 'with' ? 'during' : isPhase && operator === 'without' ? 'outside' : operator;
    return `${index > 0 || operator !== 'with' ? `${joining} ` : ''}${special ?? (names || `"${text}" in a note or title`)}`;
  });
  return parts.join(' ');
}
