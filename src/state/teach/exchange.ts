/** Lessons and scores on their way out, and lessons on their way in. */
import { proxy } from 'comlink';
import { webVttOf } from '../../formats/webvtt';
import { forOthers, LESSON_ENDING, readLessonFile, writeLessonFile } from '../../lesson/file';
import { chaptersOf } from '../../lesson/film-plan';
import { type Lesson, titleOfLesson } from '../../lesson/lesson';
import { type Attempt, resultsOf, resultsTable } from '../../lesson/results';
import { storageFault } from '../../storage/autosave';
import type { Progress } from '../../storage/backup';
import { restoreLesson } from '../../storage/lessons';
import { throughOutbox } from '../../storage/outbox';
import { download, stemOf } from '../exporting';
import { jobResult, runJob } from '../notices';
import { privacyWorker } from '../screening';
import { showCover } from '../screens';
import { followCases } from './following';
import { chooseLesson, loadLessons } from './lessons';
import { pause } from './projector';
import { endShow, present } from './showing';
import { storedOf, useTeach } from './store';

export type LessonFormat = 'lesson' | 'film';

export async function showExport(): Promise<void> {
  pause();
  const id = storedOf(useTeach.getState())?.id;
  if (id && (await followCases(id))) useTeach.setState({ dialog: 'export' });
}

/** For each clip, the pictures of its strip. */
export async function stripsOf({ clips }: Lesson, { signal, progressed }: Progress): Promise<Blob[][]> {
  const strips: Blob[][] = [];
  for (const clip of clips) {
    signal.throwIfAborted();
    progressed(strips.length / clips.length);
    strips.push(await privacyWorker.stripImages(clip));
  }
  return strips;
}

/** Writes a lesson whose strips a person has confirmed. */
export function exportLesson(confirmed: Lesson, format: LessonFormat): Promise<void> {
  const [lesson, stem] = [forOthers(confirmed), stemOf(titleOfLesson(confirmed))];
  return runJob('Exporting the lesson', async ({ signal, progressed }) => {
    const told = (share: number): void => {
      signal.throwIfAborted();
      progressed(share);
    };
    if (format === 'lesson') return download(stem + LESSON_ENDING, await writeLessonFile(lesson, told));
    download(`${stem}.mp4`, await throughOutbox((file) => privacyWorker.writeFilm(lesson, file, proxy(told))));
    download(`${stem}.vtt`, webVttOf(chaptersOf(lesson)));
  });
}

export function exportScore(lesson: Lesson, attempt: Attempt, learner: string): void {
  const date = new Date().toLocaleDateString('sv');
  const name = [titleOfLesson(lesson), learner.trim(), 'score'].filter(Boolean).join(' - ');
  download(`${stemOf(name)}.csv`, resultsTable(lesson, learner.trim(), date, resultsOf(lesson, attempt)));
}

/** Adds it to the lessons, and shows its title, so that a learner does not meet the answers first. */
export async function openLesson(file: File): Promise<void> {
  const id = await jobResult('Opening the lesson', async ({ signal }) => {
    const lesson = forOthers(await readLessonFile(file, file.name));
    signal.throwIfAborted();
    return restoreLesson(lesson).catch((cause: unknown) => {
      throw new Error(`${file.name} could not be kept. ${storageFault(cause)}`, { cause });
    });
  });
  if (!id) return;
  endShow();
  await loadLessons();
  chooseLesson(id);
  showCover('teach');
  await present();
}
