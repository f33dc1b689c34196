import { type RefCallback, useCallback } from 'react';
import { type LiveState, useLive } from '../../state/store';

/** A ref that keeps its element in step with the playhead, without React rendering on each frame. */
export function useFollower<Target extends Element>(
  update: (element: Target, live: LiveState) => void,
): RefCallback<Target> {
  return useCallback(
    (element: Target) => {
      update(element, useLive.getState());
      return useLive.subscribe((live) => update(element, live));
    },
    [update],
  );
}

/** Leaves unchanged text alone, which spares the page a layout. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}
