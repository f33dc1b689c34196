import { create } from 'zustand';
import type { Lanes } from '../../case/lanes';
import type { Point } from '../../case/reading';
import type { Clip, Lesson, Mark, Overlay } from '../../lesson/lesson';
import type { Zoom } from '../../lesson/paint';
import type { Attempt } from '../../lesson/results';
import { type Step, stepsOf } from '../../lesson/steps';
import type { SaveStatus } from '../../storage/autosave';
import type { StoredLesson } from '../../storage/lessons';
import type { Job } from '../store';

/** Work on a clip's pictures. It goes on whichever case or screen is open. */
export interface Task extends Job {
  id: string;
}

/** A lesson that is being given. */
export interface Show extends Attempt {
  /** Of the step that it has reached. */
  key: string;
  began: number;
  /** The choices ticked, and the clip's labels, before they are handed in. */
  chosen: number[];
  labelling: Lanes;
  /** In place of the step's own overlays, until the next step. */
  shown?: Overlay[];
  blank?: boolean;
  notesWindow?: Window;
}

export interface TeachState {
  /** The latest saved first. */
  lessons?: StoredLesson[];
  lessonId?: string;
  clipId?: string;
  /** The open lesson before each of its edits. */
  past: Lesson[];
  saving: SaveStatus;
  tasks: Task[];
  dialog?: 'export' | 'keys';
  /** While a narration is being recorded, how to end it. */
  narrating?: { stop(): void };
  show?: Show;
}

export const useTeach = create<TeachState>(() => ({ past: [], saving: { state: 'saved' }, tasks: [] }));

export interface StageState {
  frame: number;
  playing: boolean;
  rate: number;
  muted: boolean;
  zoom: Zoom;
  /** What a drag on the picture makes. An area is the right place of a question. */
  tool?: Mark['kind'] | 'area';
  /** Where the pointer last was on the stage, and whether the keys put it there. */
  cursor: { point: Point; byKeys: boolean };
  /** The points of the picture that a drag has passed so far. */
  draft?: Point[];
}

export const NO_ZOOM: Zoom = { scale: 1, centre: [0.5, 0.5] };

/** What changes with every frame. Only the stage and its scrubber follow all of it. */
export const useStage = create<StageState>(() => ({
  frame: 0,
  playing: false,
  rate: 1,
  muted: false,
  zoom: NO_ZOOM,
  cursor: { point: [0.5, 0.5], byKeys: false },
}));

export const storedOf = ({ lessons, lessonId }: TeachState): StoredLesson | undefined =>
  lessons?.find(({ id }) => id === lessonId) ?? lessons?.[0];

export const lessonOf = (state: TeachState): Lesson | undefined => storedOf(state)?.lesson;

export function stepOf(state: TeachState): Step | undefined {
  const lesson = lessonOf(state);
  const steps = state.show && lesson ? stepsOf(lesson) : [];
  return steps.find(({ key }) => key === state.show?.key) ?? steps[0];
}

/** The clip on the stage. */
export function clipOf(state: TeachState): Clip | undefined {
  const clips = lessonOf(state)?.clips;
  return state.show ? stepOf(state)?.clip : (clips?.find(({ id }) => id === state.clipId) ?? clips?.[0]);
}

const NONE: Overlay[] = [];

export const shownOf = (state: TeachState): Overlay[] =>
  (state.show ? (state.show.shown ?? stepOf(state)?.shown) : clipOf(state)?.overlays) ?? NONE;
