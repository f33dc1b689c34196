import { allCommands, COMMANDS, type Command } from './commands';
import { useApp } from './store';
import { inTurn, isInputWaiting } from './turns';

export function commandForKey({ key, code, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): Command | undefined {
  const state = useApp.getState();
  // A key that is still waiting its turn may make this one available.
  const commands = allCommands(state).filter((command) => isInputWaiting() || command.available(state));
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

// The graph's field takes the focus at once, or what is typed into it would be taken for commands.
const needsPlayhead = (command: Command): boolean =>
  [COMMANDS.still, COMMANDS.masks, COMMANDS.addToLesson].includes(command) ||
  (command.menu !== 'Play' && command.menu !== 'Case' && command !== COMMANDS.graph);

/** An edit waits for the seek before it, or a fast typist would label the wrong frame. */
export function perform(command: Command): void {
  const { dialog } = useApp.getState();
  void inTurn(() => {
    const state = useApp.getState();
    if (command.available(state) && state.dialog === dialog) command.run();
  }, needsPlayhead(command));
}
