import { useMemo } from 'react';
import type { Chronicle } from '../../review/chronicle';
import { chronicleIn } from '../../state/review/moments';
import { type OpenCase, useApp, useLive } from '../../state/store';

/** How often it is made anew in the course of an analysis. */
const STEPS = 50;

export function useChronicle(current: OpenCase): Chronicle {
  const document = useApp((state) => state.history.document);
  const set = useApp((state) => state.set);
  const proposals = useApp((state) => state.proposals);
  const workflow = useApp((state) => state.workflow);
  const step = useLive(({ progress }) => Math.floor(STEPS * progress.share));
  return useMemo(() => chronicleIn(useApp.getState(), current), [current, document, set, proposals, workflow, step]);
}
