import { finishStarted } from './editing';
import { type AppState, useApp } from './store';
import { player } from './workers';

export function showScreen(screen: AppState['screen']): void {
  finishStarted();
  useApp.setState((state) => ({
    screen,
    cover: undefined,
    selection: undefined,
    phasesShown: screen === state.screen ? state.phasesShown : screen === 'annotate',
  }));
}

export function showCover(cover: AppState['cover']): void {
  finishStarted();
  if (useApp.getState().playing) void player.togglePlaying();
  useApp.setState({ cover });
}
