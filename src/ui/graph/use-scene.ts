import { useMemo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { type Scene, scenesAt } from '../../case/scenes';
import { type Word, wordsOf } from '../../case/vocabulary';
import { usePhases } from '../../state/phase-store';
import { flagAt } from '../../state/phases';
import { sceneSourceOf } from '../../state/selectors';
import { useApp, useLive } from '../../state/store';

export const useWords = (): Word[] => useApp(useShallow((state) => wordsOf(state.history.document)));

/** The graph at the playhead. React renders only when it differs, which with boxes that move is on each frame. */
export function useScene(withBoxes: boolean): Scene | undefined {
  useApp(useShallow(({ history, set, proposals }) => [history.document, set, proposals]));
  const text = useLive(({ view }) => {
    const [scene] = scenesAt(sceneSourceOf(useApp.getState()), [view.frame]);
    return JSON.stringify(scene, (key, value) => (key === 'box' && !withBoxes ? undefined : value));
  });
  return useMemo(() => text && JSON.parse(text), [text]);
}

/** The ids of the objects and relations that a flag at the playhead is about. */
export function useUnusual(): string[] {
  const moment = usePhases((state) => state.moment);
  const isFlagged = useApp((state) => flagAt(state, moment?.second) !== undefined);
  return isFlagged ? (moment?.oddities ?? []).filter(({ unusual }) => unusual).map(({ id }) => id) : [];
}
