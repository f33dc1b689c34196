/** A lesson's steps laid out in time, for a plain video. */
import { timeOf } from '../case/frame-table';
import type { Span } from '../case/span';
import { pauseAt } from './edits';
import { framesOf, type Lesson, tableOf, titleOfClip } from './lesson';
import { rightAnswer } from './questions';
import { type Step, stepsOf } from './steps';

export interface Take extends Span {
  step: Step;
  caption: string;
  /** The question's answer is on show. */
  answered?: boolean;
  /** Where in the clip's narration it begins, if that is heard. */
  heardFrom?: number;
}

const SECONDS = { title: 2, question: 5, answer: 3, hold: 2 };

export function takesOf(lesson: Lesson): Take[] {
  const takes: Take[] = [];
  const add = (step: Step, seconds: number, caption: string, more?: Partial<Take>): void => {
    const from = takes.at(-1)?.to ?? 0;
    if (seconds > 0) takes.push({ step, from, to: from + seconds, caption, ...more });
  };
  const steps = stepsOf(lesson);
  for (const [index, step] of steps.entries()) {
    const { kind, clip, frame, until = frame, asked } = step;
    if (kind === 'title') add(step, SECONDS.title, step.about);
    if (!clip || kind === 'practice') continue;
    const [table, title] = [tableOf(clip), titleOfClip(clip, lesson.clips.indexOf(clip))];
    const heardFrom = timeOf(table, frame);
    if (kind === 'play') add(step, timeOf(table, until) - heardFrom, title, { heardFrom });
    else if (asked) {
      // A question of the teacher's own may make no sense without its choices.
      const isWritten = pauseAt(clip, frame)?.question?.kind === 'choice';
      add(
        step,
        SECONDS.question,
        isWritten ? `${asked.prompt} ${asked.choices.map(({ text }) => text).join(' / ')}` : asked.prompt,
      );
      add(step, SECONDS.answer, asked.areas ? asked.prompt : `${asked.prompt} ${rightAnswer(asked)}`, {
        answered: true,
      });
    } else add(step, SECONDS.hold, title, frame === framesOf(clip) - 1 && isLast(steps, index) ? { heardFrom } : {});
    // A narration that outlasts its clip goes on over the last frame.
    if (!isLast(steps, index)) continue;
    const heard = heardFrom + (asked ? 0 : SECONDS.hold);
    add({ ...step, asked: undefined }, (clip.narration?.seconds ?? 0) - heard, title, { heardFrom: heard });
  }
  return takes;
}

const isLast = (steps: readonly Step[], index: number): boolean => steps[index + 1]?.clip !== steps[index]?.clip;

/** One for each clip. The first takes in the title. */
export function chaptersOf(lesson: Lesson): (Span & { name: string })[] {
  const takes = takesOf(lesson);
  return lesson.clips.map((clip, index) => {
    const own = takes.filter(({ step }) => step.clip === clip);
    return { name: titleOfClip(clip, index), from: index ? (own[0]?.from ?? 0) : 0, to: own.at(-1)?.to ?? 0 };
  });
}
