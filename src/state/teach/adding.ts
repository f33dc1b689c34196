/** From a span of the open case to a clip that needs the case no more. */
import { proxy } from 'comlink';
import { messageOf } from '../../case/errors';
import { frameAt, nearestEdge, secondsCovered, timeOf } from '../../case/frame-table';
import type { Interval } from '../../case/intervals';
import { OUTSIDE_LANE } from '../../case/lanes';
import { spanWithin } from '../../case/span';
import { clockTime } from '../../case/wording';
import { heatOf, toolsSeen } from '../../lesson/heat';
import { labelsIn, withProposed } from '../../lesson/labels';
import { type Clip, LIMITS, OVERLAY_NAMES, titleOfLesson } from '../../lesson/lesson';
import type { FrameMaps } from '../../lesson/maps';
import { areaOfMask } from '../../privacy/concealment';
import { finishStarted } from '../editing';
import { modelsSettled } from '../models';
import { hint, report } from '../notices';
import { privacyWorker } from '../screening';
import { activeSet, decidedRuns, isBlind, labelsOf, modelLabels, sceneSourceOf } from '../selectors';
import { type AppState, type OpenCase, playhead, useApp } from '../store';
import { analyser } from '../workers';
import { editLesson, lessonWithId, loadLessons, newLesson } from './lessons';
import { storedOf, useTeach } from './store';
import { type Progressed, runTask } from './tasks';

const USUAL = { seconds: 20, leastFrames: 15, shareBefore: 0.25 };

/** The selection, or the loop, or else twenty seconds about the playhead, and more of a sparse sequence. */
export function spanToAdd({ selection, loop }: AppState, { table }: OpenCase): Interval {
  const chosen = selection ?? loop;
  if (chosen) return { start: chosen.start, end: chosen.end };
  const length = Math.max(USUAL.seconds, (USUAL.leastFrames * table.duration) / table.times.length);
  const { from, to } = spanWithin(table.duration, timeOf(table, playhead()) - USUAL.shareBefore * length, length);
  return { start: frameAt(table, from), end: Math.max(playhead() + 1, nearestEdge(table, to)) };
}

export const spanText = ({ table }: OpenCase, { start, end }: Interval): string =>
  `${clockTime(timeOf(table, start))}–${clockTime(timeOf(table, end))}`;

/** `state` is the app's as the key was pressed. */
async function cut(state: AppState, current: OpenCase, span: Interval, progressed: Progressed): Promise<Clip> {
  const model = isBlind(state) ? undefined : await modelsSettled().then(() => useApp.getState().model);
  const shares = model ? [0, 0] : [0];
  const part = (index: number): Progressed =>
    proxy((share: number) => {
      shares[index] = share;
      progressed(Math.min(...shares));
    });
  const { masks } = state.history.document;
  const secrets = { blocks: state.screening?.blocks, outside: decidedRuns(state, OUTSIDE_LANE), masks };
  const withoutMaps = (error: unknown): FrameMaps[] => {
    part(1)(1);
    report(`The clip has no heat maps. ${messageOf(error)}`);
    return [];
  };
  const [footage, maps] = await Promise.all([
    privacyWorker.cutFootage(current.source, span, secrets, part(0)),
    model ? analyser.mapsOf(current.source, span, part(1)).catch(withoutMaps) : [],
  ]);
  progressed(1);
  const tools = modelLabels(model?.tools ?? [], labelsOf(state)).map(({ id }) => id);
  const labels = labelsIn(sceneSourceOf(state), span);
  // Another model may have been chosen meanwhile.
  const hasMaps = maps.length > 0 && useApp.getState().model === model;
  return {
    ...footage,
    ...withProposed(labels, hasMaps ? toolsSeen(maps, tools, span) : {}, span.end - span.start),
    id: crypto.randomUUID(),
    title: '',
    notes: '',
    overlays: OVERLAY_NAMES,
    practice: false,
    pauses: [],
    heat: hasMaps ? await heatOf(maps, tools, span) : undefined,
    origin: {
      caseId: current.id,
      recording: current.recording.fingerprint,
      set: activeSet(state).id,
      start: span.start,
      masks: masks.map(areaOfMask),
    },
  };
}

/** To the open lesson or, if there is none, a new one. */
export async function addToLesson(): Promise<void> {
  finishStarted();
  const state = useApp.getState();
  const { current } = state;
  if (!current) return;
  const span = spanToAdd(state, current);
  if (span.end - span.start > LIMITS.frames || secondsCovered(current.table, [span]) > LIMITS.seconds)
    return report(
      `A clip can have ${LIMITS.frames.toLocaleString('en')} frames and last an hour at most. Mark a shorter range with I and O on the Annotate screen.`,
    );
  if (!useTeach.getState().lessons) await loadLessons();
  const id = storedOf(useTeach.getState())?.id ?? newLesson();
  const title = (): string => titleOfLesson(lessonWithId(id) ?? { title: '', clips: [] });
  await runTask(`Adding ${spanText(current, span)} to "${title()}"`, async (progressed) => {
    const clip = await cut(state, current, span, progressed);
    editLesson((lesson) => ({ ...lesson, clips: [...lesson.clips, clip] }), undefined, id);
    const count = lessonWithId(id)?.clips.length;
    // On Teach, the teacher may be writing about another clip.
    if (!count || useApp.getState().cover === 'teach') return;
    useTeach.setState({ clipId: clip.id });
    hint(`That is clip ${count} of "${title()}", under Teach.`);
  });
}
