import { allCommands, COMMANDS, type Command } from './commands';
import { report } from './notices';
import { pendingSeek } from './playback';
import { useApp } from './store';

const backlog: Command[] = [];

export function commandForKey({ key, code, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): Command | undefined {
  const state = useApp.getState();
  // A key that is still waiting its turn may make this one available.
  const commands = allCommands(state).filter((command) => backlog.length > 0 || command.available(state));
  const find = (name: string, shifted: boolean): Command | undefined => {
    const chord = `${altKey ? 'alt+' : ''}${ctrlKey || metaKey ? 'ctrl+' : ''}${shifted ? 'shift+' : ''}${name}`;
    return commands.find(({ keys }) => keys.includes(chord));
  };
  // Digits go by their place on the keyboard. Otherwise Shift is part of typing a symbol, and layouts differ on which.
  const digit = /^Digit(\d)$/.exec(code)?.[1];
  return (digit && find(digit, shiftKey)) || find(key.toLowerCase(), shiftKey && /^[a-z]/i.test(key));
}

const KEY_NAMES: Record<string, string> = {
  ' ': 'Space',
  arrowleft: '←',
  arrowright: '→',
  arrowup: '↑',
  arrowdown: '↓',
  escape: 'Esc',
  pageup: 'Page Up',
  pagedown: 'Page Down',
};

export function keyName(chord: string): string {
  return chord.replace(/ |[a-z]+/g, (word) => KEY_NAMES[word] ?? word.charAt(0).toUpperCase() + word.slice(1));
}

const needsPlayhead = (command: Command): boolean =>
  command === COMMANDS.still || command === COMMANDS.masks || (command.menu !== 'Play' && command.menu !== 'Case');

/** Keys keep their order: one that edits waits for the seek before it, or a fast typist would label the wrong frame. */
export async function perform(command: Command): Promise<void> {
  if (backlog.push(command) > 1) return;
  for (let next = backlog[0]; next; next = backlog[0]) {
    while (needsPlayhead(next) && pendingSeek()) await pendingSeek();
    backlog.shift();
    const state = useApp.getState();
    try {
      if (next.available(state) && !state.dialog) next.run();
    } catch (error) {
      report(error);
    }
  }
}
