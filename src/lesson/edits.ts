import { at } from '../case/arrays';
import { bytesOf, type Clip, framesOf, type Lesson, LIMITS, type Pause } from './lesson';

export const changeClip = (lesson: Lesson, id: string, change: (clip: Clip) => Clip): Lesson => ({
  ...lesson,
  clips: lesson.clips.map((clip) => (clip.id === id ? change(clip) : clip)),
});

/** For a change that was worked out from a clip's frames. If an undo or another tab has replaced them, it is dropped. */
export const changeFrames = (lesson: Lesson, { id, video }: Clip, change: (clip: Clip) => Clip): Lesson =>
  changeClip(lesson, id, (clip) => (clip.video.name === video.name ? change(clip) : clip));

export const removeClip = (lesson: Lesson, id: string): Lesson => ({
  ...lesson,
  clips: lesson.clips.filter((clip) => clip.id !== id),
});

export function moveClip(lesson: Lesson, id: string, by: number): Lesson {
  const from = lesson.clips.findIndex((clip) => clip.id === id);
  if (from < 0 || !lesson.clips[from + by]) return lesson;
  return { ...lesson, clips: lesson.clips.toSpliced(from, 1).toSpliced(from + by, 0, at(lesson.clips, from)) };
}

/** Throws if the lesson has outgrown what can be read back. */
export function checkLimits(lesson: Lesson): void {
  if (lesson.clips.length > LIMITS.clips || bytesOf(lesson) > LIMITS.bytes)
    throw new Error(`A lesson holds ${LIMITS.clips} clips and ${LIMITS.bytes / 1e9} GB at most. Start another lesson.`);
}

export const pauseAt = ({ pauses }: Clip, frame: number): Pause | undefined =>
  pauses.find((pause) => pause.frame === frame);

export const removePause = (clip: Clip, frame: number): Clip => ({
  ...clip,
  pauses: clip.pauses.filter((pause) => pause.frame !== frame),
});

/** Another tab may have trimmed its frame away. */
export const putPause = (clip: Clip, pause: Pause): Clip => ({
  ...clip,
  pauses: [...removePause(clip, pause.frame).pauses, pause]
    .filter(({ frame }) => frame < framesOf(clip))
    .sort((a, b) => a.frame - b.frame),
});

/** Makes the pause point if there is none. */
export const changePause = (clip: Clip, frame: number, change: (pause: Pause) => Pause): Clip =>
  putPause(clip, change(pauseAt(clip, frame) ?? { frame, reveal: false, marks: [] }));

/** With its clips' cases under their new ids. */
export const withCaseIds = (lesson: Lesson, ids: ReadonlyMap<string, string>): Lesson => ({
  ...lesson,
  clips: lesson.clips.map(({ origin, ...clip }) => ({
    ...clip,
    origin: origin && { ...origin, caseId: ids.get(origin.caseId) ?? origin.caseId },
  })),
});
