import { ArrowLeftToLine, ArrowRightToLine, FolderOpen, Presentation } from 'lucide-react';
import { type ReactElement, useEffect } from 'react';
import type { Clip, Lesson } from '../../lesson/lesson';
import { COMMANDS } from '../../state/commands';
import { useApp } from '../../state/store';
import { ACTIONS } from '../../state/teach/actions';
import { followCases } from '../../state/teach/following';
import { watchLessons } from '../../state/teach/lessons';
import { cue } from '../../state/teach/projector';
import { endShow, present } from '../../state/teach/showing';
import { clipOf, stepOf, storedOf, useTeach } from '../../state/teach/store';
import { ActionButton, Button } from './action-button';
import { AddFromCase, ClipList } from './clip-list';
import { ClipPanel } from './clip-panel';
import { Scrubber, StageTools } from './controls';
import { ExportDialog } from './export-dialog';
import { TeachKeySheet, useTeachKeys } from './keys';
import { LessonBar, pickLesson } from './lesson-bar';
import { Presenter } from './presenter';
import { Stage } from './stage';
import './teach.css';

function NoClips(): ReactElement {
  const hasCase = useApp((state) => state.current !== undefined);
  const isCutting = useTeach((state) => state.tasks.length > 0);
  if (isCutting) return <p className="no-clips quiet">The clip is on its way.</p>;
  return (
    <div className="no-clips">
      <h1>Make a lesson from your own cases</h1>
      <ol className="how">
        <li>Open a case, and go to a moment that is worth teaching.</li>
        <li>
          Press <kbd>Shift+A</kbd>. The selection, or else 20 seconds about the playhead, becomes a de-identified clip.
        </li>
        <li>Come back here to add notes and questions, and present.</li>
      </ol>
      <div className="line">
        {hasCase ? <AddFromCase primary /> : <Button title="Choose a case" primary run={COMMANDS.library.run} />}
        <Button title="Open a lesson file" icon={FolderOpen} run={pickLesson} />
      </div>
    </div>
  );
}

function Editor({ lesson, clip }: { lesson: Lesson; clip: Clip }): ReactElement {
  const narrating = useTeach((state) => state.narrating !== undefined);
  const isBusy = useTeach((state) => state.tasks.length > 0);
  return (
    <div className="lesson-editor">
      <div inert={narrating} className="clip-column">
        <ClipList lesson={lesson} chosen={clip} />
      </div>
      <section className="workbench" aria-label="Preview" inert={narrating}>
        <Stage clip={clip} />
        <Scrubber clip={clip} />
        <StageTools clip={clip}>
          <span className="gap" />
          <ActionButton action={ACTIONS.trimStart} icon={ArrowLeftToLine} text="Start here" disabled={isBusy} />
          <ActionButton action={ACTIONS.trimEnd} icon={ArrowRightToLine} text="End here" disabled={isBusy} />
          <Button
            title="Present from this clip"
            icon={Presentation}
            iconOnly
            disabled={isBusy}
            run={() => present((step) => step.clip?.id === clip.id)}
          />
        </StageTools>
      </section>
      <ClipPanel clip={clip} index={lesson.clips.indexOf(clip)} />
    </div>
  );
}

function leave(): void {
  useTeach.getState().narrating?.stop();
  useTeach.setState({ dialog: undefined });
  endShow();
  cue(undefined);
}

export function TeachScreen(): ReactElement {
  const isLoaded = useTeach((state) => state.lessons !== undefined);
  const [stored, clip, step] = [useTeach(storedOf), useTeach(clipOf), useTeach(stepOf)];
  const [show, dialog] = [useTeach((state) => state.show), useTeach((state) => state.dialog)];
  const id = stored?.id;
  useTeachKeys(window);
  useEffect(watchLessons, []);
  useEffect(() => leave, []);
  useEffect(() => (show ? undefined : cue(clip)), [clip, show]);
  useEffect(() => void (id && followCases(id)), [id]);
  return (
    <main className="teach">
      {stored && show && step ? (
        <Presenter lesson={stored.lesson} show={show} step={step} />
      ) : (
        <>
          {stored && <LessonBar {...stored} />}
          {stored && clip ? <Editor lesson={stored.lesson} clip={clip} /> : isLoaded && <NoClips />}
        </>
      )}
      {dialog === 'keys' && <TeachKeySheet />}
      {dialog === 'export' && stored && <ExportDialog lesson={stored.lesson} />}
    </main>
  );
}
