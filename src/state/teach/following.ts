/** While a clip's case is in the library, the clip takes on its later labels, masks and views outside the body. */
import { type CaseDocument, labellingOf, OUTSIDE_KEY } from '../../case/document';
import { type Interval, outside, union } from '../../case/intervals';
import { PHASE_LANE, present, runsOf } from '../../case/lanes';
import { type LabelKind, ofKind } from '../../case/vocabulary';
import { changeFrames } from '../../lesson/edits';
import { textOf } from '../../lesson/file';
import { cutTo, labelsIn, scenesOf, withProposed } from '../../lesson/labels';
import { type Clip, type ClipLabels, framesOf, type Origin } from '../../lesson/lesson';
import { areaOfMask } from '../../privacy/concealment';
import { casesOfRecording, listCases, loadCase } from '../../storage/cases';
import { reopen } from '../library';
import { hint, report } from '../notices';
import { seekToFrame } from '../playback';
import { privacyWorker } from '../screening';
import { showScreen } from '../screens';
import { labelsOf, proposedLanes } from '../selectors';
import { type AppState, useApp } from '../store';
import { changeLesson, lessonWithId, loadLessons } from './lessons';
import { useTeach } from './store';
import { runTask, tasksDone } from './tasks';

type Documents = ReadonlyMap<string, CaseDocument>;

const spanOf = (clip: Clip, { start }: Origin): Interval => ({ start, end: start + framesOf(clip) });

/** By case. A recording can have several, and a mask on any of them counts. */
async function documentsOf(recording: string, { current, history, readOnly }: AppState): Promise<Documents> {
  const documents = new Map<string, CaseDocument>();
  for (const { id } of await casesOfRecording(recording)) {
    // A damaged case says so when it is opened.
    const stored = await loadCase(id).catch(() => undefined);
    if (stored) documents.set(id, stored.history.document);
  }
  if (current?.recording.fingerprint === recording && !readOnly) documents.set(current.id, history.document);
  return documents;
}

function labelsNow(clip: Clip, origin: Origin, document: CaseDocument): ClipLabels {
  const state = useApp.getState();
  const source = {
    ...labellingOf(document, origin.set),
    proposed: state.current?.id === origin.caseId ? proposedLanes(state) : undefined,
  };
  return withProposed(labelsIn(source, spanOf(clip, origin)), scenesOf(clip).proposed ?? {}, framesOf(clip));
}

/** An undo must not bring back what a mask has hidden. */
function update(lessonId: string, clip: Clip, news: Partial<Clip>): void {
  changeLesson(lessonId, (lesson) => changeFrames(lesson, clip, (now) => ({ ...now, ...news })));
  useTeach.setState({ past: [] });
}

async function follow(lessonId: string, clipId: string, documents: Documents): Promise<boolean> {
  await tasksDone();
  const clip = lessonWithId(lessonId)?.clips.find(({ id }) => id === clipId);
  if (!clip?.origin) return true;
  const { origin } = clip;
  const own = documents.get(origin.caseId);
  if (own?.sets.some(({ id }) => id === origin.set)) {
    const labels = labelsNow(clip, origin, own);
    if (textOf(labels) !== textOf({ document: clip.document, phaseAfter: clip.phaseAfter }))
      update(lessonId, clip, labels);
  }
  const all = [...documents.values()];
  const masks = all
    .flatMap((document) => document.masks)
    .filter((mask) => !origin.masks.some((area) => `${area}` === `${areaOfMask(mask)}`));
  const away = union(all.flatMap(({ lanes }) => present(runsOf(lanes, OUTSIDE_KEY))));
  const blurred = outside(cutTo(away, spanOf(clip, origin)), clip.blurred);
  if (masks.length + blurred.length === 0) return true;
  const isDone = await runTask("Hiding in a lesson's clip what its case now hides", async (progressed) => {
    const whole = { start: 0, end: framesOf(clip) };
    const footage = await privacyWorker.recutFootage(clip, whole, { blurred, masks }, progressed);
    update(lessonId, clip, {
      ...footage,
      origin: { ...origin, masks: [...origin.masks, ...masks.map(areaOfMask)] },
    });
  });
  // The clip may have been changed meanwhile.
  return isDone && follow(lessonId, clipId, documents);
}

let following: Promise<unknown> = Promise.resolve();

/**
 * Says whether the lesson now hides all that its cases do. Until it does, it is neither shown nor exported.
 * `left` is the app as a case was closed, which counts even if that case has been deleted since.
 */
export function followCases(lessonId: string, left?: AppState): Promise<boolean> {
  const run = async (): Promise<boolean> => {
    const known = new Map<string, Documents>();
    for (const { id, origin } of lessonWithId(lessonId)?.clips ?? []) {
      if (!origin) continue;
      const documents = known.get(origin.recording) ?? (await documentsOf(origin.recording, left ?? useApp.getState()));
      known.set(origin.recording, documents);
      if (!(await follow(lessonId, id, documents))) return false;
    }
    return true;
  };
  const outcome = following
    .then(tasksDone)
    .then(run)
    .catch((error: unknown) => {
      report(error);
      return false;
    });
  following = outcome;
  return outcome;
}

/** Follows a case as it is left, since it may be deleted before Teach is next opened. Returns how to stop. */
export function watchCases(): () => void {
  return useApp.subscribe(async ({ current }, before) => {
    const left = before.current;
    if (!left || left.visit === current?.visit || before.history.edits.length === 0) return;
    await loadLessons();
    await tasksDone();
    for (const { id, lesson } of useTeach.getState().lessons ?? [])
      if (lesson.clips.some(({ origin }) => origin?.recording === left.recording.fingerprint))
        void followCases(id, before);
  });
}

/** Opens a clip's case on the Annotate screen with the clip as its range, where Enter accepts the proposals. */
export async function showInCase(clip: Clip, kind: LabelKind): Promise<void> {
  const { origin } = clip;
  const summary = (await listCases()).find(({ id }) => id === origin?.caseId);
  if (!origin || !summary) return report('The case of this clip is not in the library. The clip keeps its labels.');
  if (useApp.getState().current?.id !== summary.id) await reopen(summary);
  if (useApp.getState().current?.id !== summary.id) return;
  showScreen('annotate');
  const lane = kind === 'phase' ? PHASE_LANE : ofKind(labelsOf(useApp.getState()), 'tool')[0]?.id;
  useApp.setState({ set: origin.set, selection: spanOf(clip, origin), ...(lane && { lane }) });
  seekToFrame(origin.start);
  hint(`Enter accepts the clip's proposed ${kind}s, once they are right. Then go back to Teach.`);
}
