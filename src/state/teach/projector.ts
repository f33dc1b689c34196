/** Plays a clip and its narration, and stops on an exact frame. */
import { frameAt, timeOf } from '../../case/frame-table';
import { type Clip, framesOf, tableOf } from '../../lesson/lesson';
import { report } from '../notices';
import { NO_ZOOM, useStage, useTeach } from './store';

export const RATES = [0.1, 0.25, 0.5, 1, 2, 4];

/** One for the page, so that it can be cued before a stage has it. */
export const video = Object.assign(document.createElement('video'), { muted: true, playsInline: true });
const voice = new Audio();

const stage = useStage.getState;
let loaded: Clip | undefined;
let goal: { until: number; arrived?(): void } | undefined;
let ticking = 0;

function feed(element: HTMLMediaElement, file: File | undefined): void {
  URL.revokeObjectURL(element.src);
  if (file) element.src = URL.createObjectURL(file);
  else element.removeAttribute('src');
  element.load();
}

function rest(frame: number): void {
  goal = undefined;
  video.pause();
  if (!loaded) return;
  const [from, to] = [timeOf(tableOf(loaded), frame), timeOf(tableOf(loaded), frame + 1)];
  // Inside the frame, where no rounding of times can show its neighbour.
  video.currentTime = from + Math.min(0.02, (to - from) / 2);
  useStage.setState({ frame, playing: false });
}

function tick(): void {
  cancelAnimationFrame(ticking);
  if (!loaded || !goal) return;
  const { until, arrived } = goal;
  const frame = video.ended ? until : frameAt(tableOf(loaded), video.currentTime);
  if (frame < until) {
    if (frame !== stage().frame) useStage.setState({ frame });
    ticking = requestAnimationFrame(tick);
    return;
  }
  // A narration that outlasts its clip goes on over the last frame.
  if (until < framesOf(loaded) - 1) voice.pause();
  rest(until);
  arrived?.();
}

// A hidden page has no animation frames.
video.addEventListener('timeupdate', tick);
video.addEventListener('error', () => {
  rest(stage().frame);
  report('This browser cannot play the clip. Open the lesson in a current Chrome or Edge.');
});

/** The narration keeps the clip's time, and is silent at any other speed. */
function speak(): void {
  const { playing, rate, muted } = stage();
  voice.pause();
  if (!playing || rate !== 1 || muted || useTeach.getState().narrating) return;
  if (!loaded?.narration || video.currentTime >= loaded.narration.seconds) return;
  voice.currentTime = video.currentTime;
  // A pause that interrupts play() rejects it.
  voice.play().catch(() => {});
}

/** A sequence of stills would look frozen, so it runs at about one a second, unless a narration keeps its time. */
function usualRate(clip: Clip): number {
  const secondsEach = clip.narration ? 1 : tableOf(clip).duration / framesOf(clip);
  return RATES.findLast((rate) => rate <= Math.max(1, secondsEach + 1e-3)) ?? 1;
}

/** Shows a frame of a clip, paused. Without a frame, the clip that is there already is left as it is. */
export function cue(clip: Clip | undefined, frame?: number): void {
  const before = loaded;
  loaded = clip;
  const isNew = clip?.video.name !== before?.video.name;
  if (isNew) feed(video, clip?.video);
  if (clip?.narration?.file.name !== before?.narration?.file.name) feed(voice, clip?.narration?.file);
  const isOther = isNew || clip?.id !== before?.id;
  if (isOther) useStage.setState({ zoom: NO_ZOOM, draft: undefined, playing: false, rate: clip ? usualRate(clip) : 1 });
  else if (frame === undefined || (frame === stage().frame && !stage().playing)) return;
  voice.pause();
  rest(clip ? Math.max(0, Math.min(framesOf(clip) - 1, frame ?? 0)) : 0);
}

export function pause(): void {
  voice.pause();
  if (stage().playing) rest(stage().frame);
}

/** Up to a frame, or the last. From there it starts again. */
export function play(until?: number, arrived?: () => void): void {
  if (!loaded) return;
  const last = until ?? framesOf(loaded) - 1;
  if (stage().frame >= last && !arrived) rest(0);
  goal = { until: last, arrived };
  useStage.setState({ playing: true, draft: undefined });
  // Loading a clip puts the rate back to its default.
  video.playbackRate = video.defaultPlaybackRate = stage().rate;
  video.play().catch(() => {});
  speak();
  ticking = requestAnimationFrame(tick);
}

export function setRate(rate: number): void {
  useStage.setState({ rate });
  video.playbackRate = video.defaultPlaybackRate = rate;
  speak();
}

export function toggleMuted(): void {
  useStage.setState(({ muted }) => ({ muted: !muted }));
  speak();
}
