/** A lesson as the steps that a clicker goes through. The screen and the exported film both follow them. */
import { remembered } from '../case/arrays';
import { itemAt } from '../case/intervals';
import { GRAPH_LANE, PHASE_LANE, runsOf } from '../case/lanes';
import { scenesAt } from '../case/scenes';
import { scenesOf } from './labels';
import {
  type Clip,
  framesOf,
  type Lesson,
  OVERLAY_NAMES,
  OVERLAYS,
  type Overlay,
  titleOfClip,
  titleOfLesson,
} from './lesson';
import { canPractise } from './practice';
import { type Asked, askedAt } from './questions';

export interface Step {
  /** It stays the same when other steps come and go. */
  key: string;
  kind: 'title' | 'practice' | 'play' | 'question' | 'hold' | 'end';
  /** What it is, for the teacher. */
  about: string;
  clip?: Clip;
  frame: number;
  /** The frame at which playing stops. */
  until?: number;
  shown: Overlay[];
  asked?: Asked;
}

/** Whether an overlay has anything to show at a frame. */
function hasContent(clip: Clip, frame: number, overlay: Overlay): boolean {
  const source = scenesOf(clip);
  const [scene] = scenesAt(source, [frame]);
  const hasTools = Boolean(scene?.nodes.length);
  return {
    heat: hasTools && clip.heat !== undefined && !itemAt(clip.blurred, frame),
    names: hasTools,
    graph: Boolean(scene?.edges.length),
    phase: [source.lanes, source.proposed ?? {}].some((lanes) => itemAt(runsOf(lanes, PHASE_LANE), frame)),
  }[overlay];
}

/** Whether an overlay has anything to show anywhere in a clip. */
export function offers(clip: Clip, overlay: Overlay): boolean {
  const { lanes, proposed = {}, graph } = scenesOf(clip);
  const used = Object.keys({ ...lanes, ...proposed });
  return {
    heat: clip.heat !== undefined,
    names: used.some((lane) => lane === GRAPH_LANE || !lane.startsWith('#')),
    graph: graph.relations.length > 0 || graph.keyFrames.length > 0,
    phase: used.includes(PHASE_LANE),
  }[overlay];
}

function stepsOfClip(clip: Clip, index: number): Step[] {
  const chosen = OVERLAY_NAMES.filter((overlay) => clip.overlays.includes(overlay));
  const name = titleOfClip(clip, index);
  const steps: Step[] = [];
  const add = (kind: Step['kind'], frame: number, about: string, shown: Overlay[], more?: Partial<Step>): number =>
    steps.push({ key: `${clip.id} ${frame} ${kind} ${shown.length}`, kind, clip, frame, about, shown, ...more });
  const pauses = clip.pauses.map((pause) => ({ ...pause, asked: askedAt(clip, pause) }));
  const last = framesOf(clip) - 1;

  if (clip.practice && canPractise(clip)) add('practice', 0, `Practice: label "${name}"`, []);
  let from = 0;
  for (const [place, { frame, reveal, asked }] of pauses.entries()) {
    // Nothing is given away before it is asked or revealed.
    const bare = (first: number): boolean => pauses.slice(first).some((pause) => pause.asked || pause.reveal);
    if (frame > from)
      add('play', from, from ? 'Play on' : `Play "${name}"`, bare(place) ? [] : chosen, { until: frame });
    if (asked) add('question', frame, `Question: ${asked.prompt}`, [], { asked });
    else add('hold', frame, 'Pause', bare(place) ? [] : chosen);
    const layers = reveal ? chosen.filter((overlay) => hasContent(clip, frame, overlay)) : [];
    for (const [count, overlay] of layers.entries())
      add('hold', frame, `Reveal: ${OVERLAYS[overlay].toLowerCase()}`, layers.slice(0, count + 1));
    from = frame;
  }
  if (from < last) add('play', from, from ? 'Play on' : `Play "${name}"`, chosen, { until: last });
  if (pauses.at(-1)?.frame !== last) add('hold', last, `End of "${name}"`, chosen);
  return steps;
}

export const stepsOf = remembered((lesson: Lesson): Step[] => [
  { key: 'title', kind: 'title', about: titleOfLesson(lesson), frame: 0, shown: [] },
  ...lesson.clips.flatMap(stepsOfClip),
  { key: 'end', kind: 'end', about: 'End of the lesson', frame: 0, shown: [] },
]);
