import { openFiles } from './cases';
import { RATES, setRate, zoomTimeline } from './playback';
import { type AppState, useApp } from './store';
import { player } from './workers';

export interface Command {
  title: string;
  /** Lower-case `KeyboardEvent.key` values, after any `ctrl+` and `shift+`. The first is the one shown. */
  keys: string[];
  /** Whether holding the key repeats it. */
  repeats?: boolean;
  /** By default, a command needs an open case. */
  available?(state: AppState): boolean;
  run(): unknown;
}

/** Asks for a file, and opens it. */
export function pickFile(accept = ''): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', accept });
  input.addEventListener('change', () => openFiles([...(input.files ?? [])]));
  input.click();
}

function shiftRate(by: number): void {
  const rate = RATES[RATES.indexOf(useApp.getState().rate) + by];
  if (rate) setRate(rate);
}

const toggle = (flag: 'muted' | 'heatShown' | 'helpShown') => (): void =>
  useApp.setState((state) => ({ [flag]: !state[flag] }));
const always = (): boolean => true;

/** The one table behind keys, buttons and the help sheet. */
export const COMMANDS = {
  play: { title: 'Play or pause', keys: [' '], run: () => player.togglePlaying() },
  previousFrame: { title: 'Previous frame', keys: ['arrowleft', 'd'], repeats: true, run: () => player.step(-1) },
  nextFrame: { title: 'Next frame', keys: ['arrowright', 'f'], repeats: true, run: () => player.step(1) },
  back: { title: 'Back one second', keys: ['shift+arrowleft', 'shift+d'], repeats: true, run: () => player.skip(-1) },
  forward: {
    title: 'Forward one second',
    keys: ['shift+arrowright', 'shift+f'],
    repeats: true,
    run: () => player.skip(1),
  },
  start: { title: 'Go to the start', keys: ['home'], run: () => player.seek(0) },
  end: { title: 'Go to the end', keys: ['end'], run: () => player.seek(Infinity) },
  faster: { title: 'Faster', keys: ['+', '='], run: () => shiftRate(1) },
  slower: { title: 'Slower', keys: ['-'], run: () => shiftRate(-1) },
  sound: {
    title: 'Sound',
    keys: ['m'],
    available: ({ current }) => current?.soundStart !== undefined,
    run: toggle('muted'),
  },
  heat: { title: 'Heat maps', keys: ['h'], run: toggle('heatShown') },
  zoomIn: { title: 'Zoom the timeline in', keys: ['z'], repeats: true, run: () => zoomTimeline(2) },
  zoomOut: { title: 'Zoom the timeline out', keys: ['x'], repeats: true, run: () => zoomTimeline(0.5) },
  zoomToFit: { title: 'Show the whole case', keys: ['0'], run: () => zoomTimeline(0) },
  open: { title: 'Open a recording', keys: ['ctrl+o'], available: always, run: () => pickFile() },
  help: { title: 'List the keys', keys: ['?'], available: always, run: toggle('helpShown') },
} satisfies Record<string, Command>;

export function isAvailable(command: Command, state: AppState): boolean {
  return command.available?.(state) ?? state.current !== undefined;
}

export function commandForKey({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): Command | undefined {
  // Shift is part of typing a symbol such as "?", and layouts differ on which symbols need it.
  const shifted = shiftKey && /^[a-z]/i.test(key);
  const chord = `${altKey ? 'alt+' : ''}${ctrlKey || metaKey ? 'ctrl+' : ''}${shifted ? 'shift+' : ''}${key.toLowerCase()}`;
  return Object.values<Command>(COMMANDS).find(
    (command) => command.keys.includes(chord) && isAvailable(command, useApp.getState()),
  );
}

const KEY_NAMES: Record<string, string> = { ' ': 'Space', arrowleft: '←', arrowright: '→' };

export function keyName(chord: string): string {
  return chord.replace(/ |[a-z]+/g, (word) => KEY_NAMES[word] ?? word.charAt(0).toUpperCase() + word.slice(1));
}
