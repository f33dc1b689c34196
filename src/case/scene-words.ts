/** Scene graphs to and from words. */
import { at } from './arrays';
import { CLOSE } from './scene-graph';
import type { Scene, SceneEdge } from './scenes';
import { nameKey, ofKind, titleOf, type Word } from './vocabulary';

export type Naming = Pick<Word, 'id' | 'name'>;

const MOST_TYPED_WORDS = 20;
const listed = (parts: string[], type: 'conjunction' | 'disjunction'): string =>
  new Intl.ListFormat('en-GB', { type }).format(parts);

export const titleIn = (words: readonly Naming[], id: string): string =>
  titleOf(words.find((word) => word.id === id) ?? { name: id });

/** "dissects", "is holding", "activates". */
function verbPhrase(words: readonly Naming[], id: string): string {
  if (id === CLOSE) return 'is close to';
  const verb = titleIn(words, id).toLowerCase();
  if (verb.endsWith('ing')) return `is ${verb}`;
  return verb.replace(/^\S+/, (word) =>
    word.endsWith('ation')
      ? word.replace(/ion$/, 'es')
      : /(ch|sh|ss|x)$/.test(word)
        ? `${word}es`
        : word.replace(/s?$/, 's'),
  );
}

type Labelled = Pick<Scene, 'edges'> & { nodes: { label: string }[] };

const nodeName = ({ nodes }: Labelled, node: number, words: readonly Naming[]): string =>
  titleIn(words, at(nodes, node).label).toLowerCase();

export function describeEdge(scene: Labelled, { from, verb, to }: SceneEdge, words: readonly Naming[]): string {
  return `${nodeName(scene, from, words)} ${verbPhrase(words, verb)} ${nodeName(scene, to, words)}`;
}

/** "hook dissects cystic duct while grasper retracts gallbladder" */
export function describeScene(scene: Labelled, words: readonly Naming[]): string {
  const acts = scene.edges.filter(({ verb }) => verb !== CLOSE);
  const idle = [...scene.nodes.keys()].filter((node) => !acts.some(({ from, to }) => from === node || to === node));
  const doing = [...new Set(acts.map((edge) => describeEdge(scene, edge, words)))];
  const present =
    idle.length > 0 &&
    `${listed(
      idle.map((node) => nodeName(scene, node, words)),
      'conjunction',
    )} in view`;
  const [first, ...others] = doing;
  if (!first) return present || 'no tool in view';
  return `${first}${others.length > 0 ? ` while ${listed(others, 'conjunction')}` : ''}${present ? `, with ${present}` : ''}`;
}

/** The words that `typed` fits best: in full, as their start, or as the starts of some of their parts. */
export function bestFits(words: readonly Word[], typed: string[]): Word[] {
  const key = nameKey(typed.join('')).replaceAll('.', '');
  const keyOf = (word: Word): string => nameKey(word.name).replaceAll('.', '');
  const startsParts = (word: Word): boolean => {
    const parts = titleOf(word)
      .toLowerCase()
      .split(/[\s_/-]+/);
    return typed.every((start) => parts.splice(0, parts.findIndex((part) => part.startsWith(start)) + 1).length > 0);
  };
  const fits = [
    (word: Word) => keyOf(word) === key || (word.kind === 'verb' && nameKey(verbPhrase(words, word.id)) === key),
    (word: Word) => keyOf(word).startsWith(key),
    startsParts,
  ];
  return key ? (fits.map((fit) => words.filter(fit)).find(({ length }) => length > 0) ?? []) : [];
}

export type Phrase = [object: Word] | [from: Word, verb: Word, to: Word];

/** Everything that "hook dissect gallb", or an object's name alone, could mean. */
export function readPhrase(text: string, words: readonly Word[]): Phrase[] {
  const typed = text
    .toLowerCase()
    .split(/[\s,;>→]+/)
    .filter(Boolean);
  if (typed.length > MOST_TYPED_WORDS) return [];
  const [things, verbs] = [ofKind(words, 'tool', 'anatomy'), ofKind(words, 'verb')];
  const phrases = bestFits(things, typed).map((thing): Phrase => [thing]);
  for (let first = 1; first < typed.length; first++) {
    const subjects = bestFits(things, typed.slice(0, first));
    // "g" is the grasper, since tools do the acting.
    const acting = ofKind(subjects, 'tool').length > 0 ? ofKind(subjects, 'tool') : subjects;
    for (let last = first + 1; last < typed.length; last++)
      for (const from of acting)
        for (const verb of bestFits(verbs, typed.slice(first, last)))
          for (const to of bestFits(things, typed.slice(last))) phrases.push([from, verb, to]);
  }
  return phrases;
}

export const phraseText = (phrase: readonly Word[]): string =>
  phrase.map((word) => titleOf(word).toLowerCase()).join(' ');

/** The one thing that `text` means. It throws the reason if there are none, or several. */
export function onlyPhrase(text: string, words: readonly Word[]): Phrase {
  const [phrase, ...others] = readPhrase(text, words);
  if (!phrase)
    throw new Error(`"${text.trim()}" is not an object, or a tool, a verb and a target. V edits the vocabulary.`);
  if (others.length > 0)
    throw new Error(
      `That could be ${listed(
        [phrase, ...others.slice(0, 3)].map((each) => `"${phraseText(each)}"`),
        'disjunction',
      )}. Type a little more.`,
    );
  return phrase;
}
