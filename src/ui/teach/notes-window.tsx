import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { createPortal } from 'react-dom';
import { clockTime } from '../../case/wording';
import { type Lesson, titleOfClip, titleOfLesson } from '../../lesson/lesson';
import { rightAnswer } from '../../lesson/questions';
import { type Step, stepsOf } from '../../lesson/steps';
import { ACTIONS } from '../../state/teach/actions';
import { changeShow } from '../../state/teach/showing';
import type { Show } from '../../state/teach/store';
import { BlobImage } from '../common/blob-image';
import { ActionButton } from './action-button';
import { useTeachKeys } from './keys';
import './notes-window.css';

const STEPS_AHEAD = 4;

/** Gives the empty window the page's styles, and ends each when the other goes. */
function adopt(target: Window): () => void {
  const style = target.document.createElement('style');
  style.textContent = [...document.styleSheets]
    .flatMap(({ cssRules }) => [...cssRules].map(({ cssText }) => cssText))
    .join('\n');
  target.document.head.append(style);
  target.document.title = "Teacher's notes";
  target.document.documentElement.lang = 'en';
  const [closed, close] = [(): void => changeShow({ notesWindow: undefined }), (): void => target.close()];
  target.addEventListener('pagehide', closed);
  addEventListener('pagehide', close);
  return () => {
    target.removeEventListener('pagehide', closed);
    removeEventListener('pagehide', close);
  };
}

function Elapsed({ since }: { since: number }): ReactElement {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return <span title="Time since the start">{clockTime(Math.max(0, now - since) / 1000)}</span>;
}

interface Props {
  target: Window;
  lesson: Lesson;
  show: Show;
  step: Step;
}

export function NotesWindow({ target, lesson, show, step }: Props): ReactElement {
  useEffect(() => adopt(target), [target]);
  useTeachKeys(target);
  const { clip, asked, kind } = step;
  const ahead = stepsOf(lesson).slice(stepsOf(lesson).indexOf(step) + 1);
  const nextClip = ahead.find((each) => each.clip !== clip)?.clip;
  const nameOf = (each: NonNullable<typeof clip>): string => titleOfClip(each, lesson.clips.indexOf(each));
  return createPortal(
    <main className="notes-window">
      <header className="line">
        <h1>{clip ? nameOf(clip) : titleOfLesson(lesson)}</h1>
        <Elapsed since={show.began} />
        <ActionButton action={ACTIONS.back} icon={ChevronLeft} text="Back" />
        <ActionButton action={ACTIONS.next} icon={ChevronRight} text="Next" primary />
      </header>
      <section aria-label="Now">
        <h2>Now</h2>
        <p>{show.blank ? 'The screen is black.' : step.about}</p>
        {asked && <p className="answer">Answer: {rightAnswer(asked)}</p>}
        <h2>Notes</h2>
        {clip?.notes ? (
          <p className="spoken">{clip.notes}</p>
        ) : (
          <p className="quiet">
            {kind === 'title'
              ? "Put the lesson's window on the projector, and press F5 there for full screen."
              : clip && 'This clip has no notes.'}
          </p>
        )}
      </section>
      <section aria-label="What is next">
        <h2>What is next</h2>
        <ol>
          {ahead.slice(0, STEPS_AHEAD).map(({ key, about }) => (
            <li key={key}>{about}</li>
          ))}
        </ol>
        {nextClip && (
          <>
            <h2>Next clip</h2>
            <BlobImage image={nextClip.poster} />
            <p>{nameOf(nextClip)}</p>
          </>
        )}
      </section>
    </main>,
    target.document.body,
  );
}
