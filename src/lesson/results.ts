/** How a learner did. */
import type { Lanes } from '../case/lanes';
import { titleOf } from '../case/vocabulary';
import { writeTable } from '../formats/table';
import { type Lesson, titleOfClip, titleOfLesson } from './lesson';
import { meanOverlap, scoresOf } from './practice';
import { type Answer, isRight, listed, rightAnswer } from './questions';
import { stepsOf } from './steps';

/** Each by its step's key. Once given, it stands. */
export interface Attempt {
  /** `null` if the answer was shown without one being given. */
  answers: Record<string, Answer | null>;
  labellings: Record<string, Lanes>;
}

export interface Result {
  key: string;
  kind: 'question' | 'practice';
  clip: string;
  prompt: string;
  /** Nothing, if it was passed over. */
  given?: string;
  right: string;
  /** From 0 to 1. */
  points: number;
}

export function resultsOf(lesson: Lesson, { answers, labellings }: Attempt): Result[] {
  return stepsOf(lesson).flatMap(({ key, kind, clip, asked }): Result[] => {
    if (!clip) return [];
    const base = { key, clip: titleOfClip(clip, lesson.clips.indexOf(clip)) };
    if (kind === 'practice') {
      const scores = labellings[key] && scoresOf(clip, labellings[key]);
      const given = scores?.map(({ label, overlap }) => `${titleOf(label)} ${Math.round(100 * overlap)}%`).join(', ');
      return [{ ...base, kind, prompt: 'Label the clip', given, right: '', points: scores ? meanOverlap(scores) : 0 }];
    }
    if (!asked) return [];
    const answer = answers[key];
    const points = Number(Boolean(answer && isRight(asked, answer)));
    const chosen = listed(asked.choices.filter((_, index) => answer?.chosen.includes(index)));
    const given = !answer ? undefined : asked.areas ? (points ? rightAnswer(asked) : 'Another place') : chosen;
    return [{ ...base, kind: 'question', prompt: asked.prompt, given, right: rightAnswer(asked), points }];
  });
}

export const pointsOf = (results: readonly Result[]): number =>
  Number(results.reduce((sum, { points }) => sum + points, 0).toFixed(2));

/** A row a question, each naming the learner, so that a class's files can be pasted into one sheet. */
export function resultsTable(lesson: Lesson, learner: string, date: string, results: readonly Result[]): string {
  const rows = results.map((result) => [
    titleOfLesson(lesson),
    learner,
    date,
    result.clip,
    result.prompt,
    result.given ?? 'Not answered',
    result.right,
    pointsOf([result]),
  ]);
  return writeTable(
    [['lesson', 'learner', 'date', 'clip', 'question', 'answer', 'right_answer', 'points'], ...rows],
    ',',
  );
}
