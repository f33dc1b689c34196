import { type ReactElement, useEffect, useRef } from 'react';
import { playheadTime } from '../../state/playback';
import { useApp, useLive } from '../../state/store';

const TOLERATED_DRIFT_SECONDS = 0.15;

/** The file's sound, following the picture's clock. `start` is the file's own time of frame 0. */
export function Sound({ file, start }: { file: File; start: number }): ReactElement | null {
  const muted = useApp((state) => state.muted);
  return muted ? null : <Audible file={file} start={start} />;
}

function Audible({ file, start }: { file: File; start: number }): ReactElement {
  const ref = useRef<HTMLAudioElement>(null);
  useEffect(() => {
    const audio = ref.current as HTMLAudioElement;
    audio.src = URL.createObjectURL(file);
    const follow = (): void => {
      const { playing } = useLive.getState().view;
      const { rate } = useApp.getState();
      const time = start + playheadTime();
      if (audio.playbackRate !== rate) audio.playbackRate = rate;
      if (!playing || time >= audio.duration) {
        audio.pause();
        return;
      }
      if (!audio.seeking && Math.abs(audio.currentTime - time) > TOLERATED_DRIFT_SECONDS * Math.max(1, rate))
        audio.currentTime = time;
      // A pause that interrupts play() rejects it; real faults arrive as the element's error event.
      if (audio.paused) audio.play().catch(() => {});
    };
    const unsubscribe = useLive.subscribe(follow);
    return () => {
      unsubscribe();
      audio.pause();
      URL.revokeObjectURL(audio.src);
    };
  }, [file, start]);
  const failed = (): void =>
    useApp.setState({ muted: true, problem: `This browser cannot play the sound in ${file.name}.` });
  // biome-ignore lint/a11y/useMediaCaption: it is the user's own recording, which has none
  return <audio ref={ref} onError={failed} />;
}
