import type { Command } from '../commands';
import { showScreen } from '../screens';
import { inCase, showsPhases } from '../selectors';
import { type AppState, useApp } from '../store';
import { copyLink, playNextMoment } from './moments';
import { movePair, movePairByPhase, togglePair, usePair } from './pair';

const reviewing = (state: AppState): boolean => inCase(state) && state.screen === 'review';
const pairing = ({ cover }: AppState): boolean => cover === 'pair';

const command = (
  title: string,
  keys: string[],
  run: Command['run'],
  available: Command['available'] = inCase,
): Command => ({
  menu: 'Operation',
  title,
  keys,
  run,
  available,
});
const show = (kind: 'figures' | 'summary' | 'alike' | 'pair') => (): void => useApp.setState({ dialog: { kind } });

export function showReviewTab(tab: 'overview' | 'safety' | 'reasons'): void {
  showScreen('review');
  useApp.setState({ phasesShown: tab === 'reasons', safetyShown: tab === 'safety' });
}

export const REVIEW_COMMANDS = {
  nextMoment: command('Play the next chapter or key moment', [']'], () => playNextMoment(1), reviewing),
  previousMoment: command('Play the one before', ['['], () => playNextMoment(-1), reviewing),
  safety: command('Critical View of Safety', ['shift+v'], () => {
    const { safetyShown, phasesShown } = useApp.getState();
    showReviewTab(safetyShown && !phasesShown ? 'overview' : 'safety');
  }),
  figures: command('Figures', ['shift+g'], show('figures')),
  summary: command('Operative summary', ['shift+r'], show('summary')),
  alike: command('Moments like this one', ['shift+k'], show('alike'), (state) => inCase(state) && showsPhases(state)),
  pair: command('Side by side with another case', ['shift+b'], show('pair')),
  link: command('Copy a link to this moment', ['shift+l'], copyLink),
};

const nudge = (seconds: number) => (): void => movePair(usePair.getState().place + seconds);

/** They stand in for the case screen's commands while two cases are side by side. */
export const PAIR_COMMANDS = {
  play: command('Play or pause', [' '], togglePair, pairing),
  back: { ...command('Back five seconds', ['arrowleft'], nudge(-5), pairing), repeats: true },
  forward: { ...command('Forward five seconds', ['arrowright'], nudge(5), pairing), repeats: true },
  previous: command('Previous phase', ['['], () => movePairByPhase(-1), pairing),
  next: command('Next phase', [']'], () => movePairByPhase(1), pairing),
  leave: command('Back to the case', ['escape'], () => showScreen('review'), pairing),
};
