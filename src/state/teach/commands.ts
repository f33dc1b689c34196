import type { Command } from '../commands';
import { showCover } from '../screens';

export const TEACH_COMMANDS = {
  teach: { menu: 'Case', title: 'Go to the lessons', keys: [], available: () => true, run: () => showCover('teach') },
} satisfies Record<string, Command>;
