/** What the editor does to a clip as a whole. */
import { messageOf } from '../../case/errors';
import type { Interval } from '../../case/intervals';
import { changeClip, changeFrames, putPause } from '../../lesson/edits';
import { heatIn } from '../../lesson/heat';
import { labelsIn, movedInto, scenesOf } from '../../lesson/labels';
import { framesOf } from '../../lesson/lesson';
import { suggestedPauses } from '../../lesson/questions';
import { hint, report } from '../notices';
import { privacyWorker } from '../screening';
import { editClip, editLesson } from './lessons';
import { cue, pause, play, setRate, video } from './projector';
import { clipOf, storedOf, useStage, useTeach } from './store';
import { runTask } from './tasks';

const LONGEST_NARRATION_MS = 15 * 60_000;

const teach = useTeach.getState;

/** Cuts off what is before or after the frame on the stage, so that none of it is stored or exported. */
export async function trim(edge: keyof Interval): Promise<void> {
  pause();
  const [clip, lessonId, { frame }] = [clipOf(teach()), storedOf(teach())?.id, useStage.getState()];
  if (!clip || teach().tasks.length > 0) return;
  const span = { start: 0, end: framesOf(clip), [edge]: frame + Number(edge === 'end') };
  if (span.end - span.start === framesOf(clip)) return hint(`Move to where the clip should ${edge} first.`);
  await runTask('Trimming the clip', async (progressed) => {
    const news = {
      ...(await privacyWorker.recutFootage(clip, span, { blurred: [], masks: [] }, progressed)),
      ...labelsIn(scenesOf(clip), span, framesOf(clip), clip.phaseAfter),
      heat: clip.heat && (await heatIn(clip.heat, span)),
      origin: clip.origin && { ...clip.origin, start: clip.origin.start + span.start },
    };
    progressed(1);
    editLesson(
      (lesson) => changeFrames(lesson, clip, (now) => ({ ...now, ...news, pauses: movedInto(now.pauses, span) })),
      undefined,
      lessonId,
    );
  });
}

export function suggestQuestions(): void {
  const clip = clipOf(teach());
  const added = clip ? suggestedPauses(clip) : [];
  if (!clip || !added[0]) return;
  editClip((each) => added.reduce(putPause, each));
  cue(clip, added[0].frame);
}

function microphoneFault(error: unknown): string {
  const name = error instanceof DOMException ? error.name : '';
  if (name === 'NotAllowedError') return 'The browser may not use the microphone. Allow it in the address bar.';
  if (name === 'NotFoundError') return 'No microphone was found. Plug one in, and record again.';
  return isSecureContext
    ? `The microphone did not start. ${messageOf(error)}`
    : 'Recording needs a secure page. Open Trocar over https, or at localhost.';
}

async function record(stream: MediaStream): Promise<Blob> {
  const recorder = new MediaRecorder(stream, { mimeType: 'audio/webm' });
  const recorded = new Promise<Blob>((done) => recorder.addEventListener('dataavailable', ({ data }) => done(data)));
  const stop = (): void => recorder.stop();
  const limit = setTimeout(stop, LONGEST_NARRATION_MS);
  useTeach.setState({ narrating: { stop } });
  cue(clipOf(teach()), 0);
  setRate(1);
  recorder.start();
  play();
  return recorded.finally(() => {
    clearTimeout(limit);
    pause();
    useTeach.setState({ narrating: undefined });
  });
}

/** Records the microphone while the clip plays from its start, until it is stopped. */
export async function narrate(): Promise<void> {
  const [clip, lessonId] = [clipOf(teach()), storedOf(teach())?.id];
  let stream: MediaStream | undefined;
  let recorded: Blob;
  try {
    stream = await navigator.mediaDevices.getUserMedia({ audio: true });
    // The browser's question may have been open for long.
    if (!clip || clipOf(teach())?.id !== clip.id || teach().narrating || !video.isConnected || teach().show) return;
    recorded = await record(stream);
  } catch (error) {
    return report(microphoneFault(error));
  } finally {
    for (const track of stream?.getTracks() ?? []) track.stop();
  }
  await runTask('Keeping the narration', async () => {
    const narration = await privacyWorker.narrationOf(recorded);
    editLesson((lesson) => changeClip(lesson, clip.id, (each) => ({ ...each, narration })), undefined, lessonId);
  });
}
