import type { Command } from '../commands';
import { showCover } from '../screens';
import { hasPictures, inCase } from '../selectors';
import { addToLesson } from './adding';

export const TEACH_COMMANDS = {
  teach: { menu: 'Case', title: 'Go to the lessons', keys: [], available: () => true, run: () => showCover('teach') },
  addToLesson: {
    menu: 'Case',
    title: 'Add this span to the lesson',
    keys: ['shift+a'],
    available: (state) => inCase(state) && hasPictures(state),
    run: addToLesson,
  },
} satisfies Record<string, Command>;
