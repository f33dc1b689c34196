import { useEffect, useRef, useState } from 'react';
import { makeThumbnails } from '../../state/review/moments';
import { type OpenCase, useApp } from '../../state/store';

// Chapters shift while a case is analysed, and each thumbnail costs a seek.
const SETTLE_MS = 300;
const AT_ONCE = 12;

/** Those of `frames` that are made so far. They wait while the recording is both played and analysed. */
export function useThumbnails(current: OpenCase, frames: readonly number[]): ReadonlyMap<number, Blob | undefined> {
  const [made, setMade] = useState<ReadonlyMap<number, Blob | undefined>>(new Map());
  const isMaking = useRef(false);
  const isBusy = useApp(({ playing, sweeping }) => playing && sweeping);
  const lacking = frames
    .filter((frame) => !made.has(frame))
    .slice(0, AT_ONCE)
    .join();
  useEffect(() => {
    if (!lacking || isBusy || current.source.kind === 'none') return;
    const timer = setInterval(async () => {
      if (isMaking.current) return;
      isMaking.current = true;
      const wanted = lacking.split(',').map(Number);
      const fresh = new Map<number, Blob | undefined>(wanted.map((frame) => [frame, undefined]));
      // The player reports what is wrong with a recording.
      await makeThumbnails(current, wanted, (frame, image) => void fresh.set(frame, image)).catch(() => {});
      isMaking.current = false;
      setMade((before) => new Map([...before, ...fresh]));
    }, SETTLE_MS);
    return () => clearInterval(timer);
  }, [current, lacking, isBusy]);
  return made;
}
