import { ChevronLeft, ChevronRight, Keyboard, Maximize, NotebookText, X } from 'lucide-react';
import type { MouseEvent, ReactElement } from 'react';
import { type Lesson, titleOfClip } from '../../lesson/lesson';
import type { Step } from '../../lesson/steps';
import { ACTIONS, fillScreen, SHOW_ID } from '../../state/teach/actions';
import { endShow, hidesLabels, leaveShow } from '../../state/teach/showing';
import type { Show } from '../../state/teach/store';
import { Problem } from '../common/problem';
import { ActionButton } from './action-button';
import { OverlayButtons, Scrubber, StageTools } from './controls';
import { NotesWindow } from './notes-window';
import { PracticeCard } from './practice-card';
import { QuestionCard } from './question-card';
import { EndSlide, TitleSlide } from './slides';
import { Stage } from './stage';
import './presenter.css';

function cover(dialog: HTMLDialogElement): () => void {
  dialog.showModal();
  document.getElementById(SHOW_ID)?.focus();
  void fillScreen();
  return () => dialog.close();
}

/** A clicked button does not keep the focus, or Space would press it again in place of playing. */
function keepFocus(event: MouseEvent): void {
  if (!(event.target as Element).closest('button')) return;
  event.preventDefault();
  document.getElementById(SHOW_ID)?.focus();
}

export function Presenter({ lesson, show, step }: { lesson: Lesson; show: Show; step: Step }): ReactElement {
  const { key, kind, clip, asked } = step;
  const index = clip ? lesson.clips.indexOf(clip) : -1;
  const Slide = kind === 'title' ? TitleSlide : EndSlide;
  return (
    <dialog className="presenter" aria-label="Presenting" ref={cover} onCancel={endShow} onMouseDown={keepFocus}>
      <div id={SHOW_ID} tabIndex={-1} data-step={kind}>
        <Problem />
        {clip ? (
          <>
            <div className="clip-title">
              <h1>{titleOfClip(clip, index)}</h1>
              <span className="quiet">
                {index + 1} of {lesson.clips.length}
              </span>
            </div>
            <div className="show-scene">
              <Stage clip={clip} pointing={asked?.areas && show.answers[key] === undefined} />
              {asked && <QuestionCard asked={asked} ticked={show.chosen} given={show.answers[key]} />}
              {kind === 'practice' && (
                <PracticeCard clip={clip} lanes={show.labelling} scored={key in show.labellings} />
              )}
            </div>
          </>
        ) : (
          <Slide lesson={lesson} attempt={show} />
        )}
        <div className="show-bar">
          <ActionButton action={ACTIONS.back} icon={ChevronLeft} disabled={kind === 'title'} />
          <ActionButton action={ACTIONS.next} icon={ChevronRight} disabled={kind === 'end'} />
          {clip && <Scrubber clip={clip} locked={kind === 'question'} />}
          {clip && <StageTools clip={clip}>{!hidesLabels(show, step) && <OverlayButtons clip={clip} />}</StageTools>}
          <div className="show-ends">
            <ActionButton action={ACTIONS.notes} icon={NotebookText} pressed={show.notesWindow !== undefined} />
            <ActionButton action={ACTIONS.fullScreen} icon={Maximize} />
            <ActionButton action={ACTIONS.help} icon={Keyboard} />
            <ActionButton action={{ title: 'Leave the lesson', keys: ['escape'], run: leaveShow }} icon={X} />
          </div>
        </div>
        {show.blank && (
          <button type="button" className="blank" aria-label="Show the lesson again" onClick={ACTIONS.blank.run} />
        )}
      </div>
      {show.notesWindow && <NotesWindow target={show.notesWindow} {...{ lesson, show, step }} />}
    </dialog>
  );
}
