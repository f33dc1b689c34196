/** Giving a lesson: going through its steps, and taking answers. */
import type { Label } from '../../case/vocabulary';
import { type Clip, framesOf, type Overlay, type Pause } from '../../lesson/lesson';
import type { Sight } from '../../lesson/paint';
import { toggled } from '../../lesson/practice';
import { type Answer, askedAt } from '../../lesson/questions';
import { type Step, stepsOf } from '../../lesson/steps';
import { setSweeping } from '../analysis';
import { report } from '../notices';
import { useApp } from '../store';
import { followCases } from './following';
import { editClip } from './lessons';
import { cue, pause, play } from './projector';
import { clipOf, lessonOf, NO_ZOOM, type Show, shownOf, stepOf, storedOf, useStage, useTeach } from './store';

const teach = useTeach.getState;
const stage = useStage.getState;
let wasSweeping = false;

export const changeShow = (news: Partial<Show>): void =>
  useTeach.setState(({ show }) => ({ show: show && { ...show, ...news } }));

function steps(): Step[] {
  const lesson = lessonOf(teach());
  return lesson ? stepsOf(lesson) : [];
}

const stepAfter = (by: number): Step | undefined => steps()[steps().indexOf(stepOf(teach()) as Step) + by];

function resume(): void {
  const step = stepOf(teach());
  if (step?.kind === 'play') play(step.until, () => goTo(stepAfter(1)));
  else play();
}

function goTo(step: Step | undefined): void {
  if (!step) return;
  const labelling = teach().show?.labellings[step.key] ?? {};
  changeShow({ key: step.key, chosen: [], labelling, shown: undefined, blank: false });
  useStage.setState({ tool: undefined, draft: undefined, ...(step.asked && { zoom: NO_ZOOM }) });
  cue(step.clip, step.frame);
  if (step.kind === 'play') resume();
}

/** From its title, or from the first step that `isFirst` picks. */
export async function present(isFirst: (step: Step) => boolean = () => true): Promise<void> {
  const id = storedOf(teach())?.id;
  teach().narrating?.stop();
  if (!id || !(await followCases(id)) || storedOf(teach())?.id !== id || useApp.getState().cover !== 'teach') return;
  // The analysis of an open case would take the cores that playing needs.
  wasSweeping ||= useApp.getState().sweeping;
  if (wasSweeping) setSweeping(false);
  cue(undefined);
  const show = { key: '', began: Date.now(), answers: {}, labellings: {}, chosen: [], labelling: {} };
  useTeach.setState({ show, dialog: undefined });
  goTo(steps().find(isFirst) ?? steps()[0]);
}

export function endShow(): void {
  const [{ show }, clipId] = [teach(), clipOf(teach())?.id ?? teach().clipId];
  if (!show) return;
  pause();
  show.notesWindow?.close();
  useTeach.setState({ show: undefined, clipId, dialog: undefined });
  useStage.setState({ tool: undefined, draft: undefined, zoom: NO_ZOOM });
  const { proposals } = useApp.getState();
  if (wasSweeping && proposals && proposals.share < 1) setSweeping(true);
  wasSweeping = false;
}

/** Asks first if a learner's answers would go before they have seen their score. */
export function leaveShow(): void {
  const { answers = {}, labellings = {} } = teach().show ?? {};
  const hasWork = [...Object.values(answers), ...Object.values(labellings)].some(Boolean);
  if (!hasWork || stepOf(teach())?.kind === 'end' || confirm('Leave the lesson? The answers so far are not kept.'))
    endShow();
}

export function startAgain(): void {
  changeShow({ answers: {}, labellings: {}, began: Date.now() });
  goTo(steps()[0]);
}

/** The question that is waiting for its answer. */
export function openQuestion(): Step['asked'] {
  const step = stepOf(teach());
  return step && teach().show?.answers[step.key] === undefined ? step.asked : undefined;
}

/** While a question or a labelling is open, no overlay may give it away. */
export const hidesLabels = ({ answers, labellings }: Show, { kind, key }: Step): boolean =>
  (kind === 'question' && !(key in answers)) || (kind === 'practice' && !(key in labellings));

/** The right place and the learner's, once it is answered. The editor always shows the right one. */
export function sightOfQuestion(clip: Clip, paused: Pause | undefined): Pick<Sight, 'areas' | 'pointed'> {
  const { show } = teach();
  const given = show?.answers[show.key];
  if (show) return given === undefined ? {} : { areas: stepOf(teach())?.asked?.areas, pointed: given?.point };
  const own = paused?.question?.kind === 'place' ? paused.question.area : undefined;
  return { areas: own ? [own] : paused && askedAt(clip, paused)?.areas };
}

export function answer(given: Answer | null): void {
  const { show } = teach();
  if (show && openQuestion()) changeShow({ answers: { ...show.answers, [show.key]: given } });
}

export function choose(index: number): void {
  const [asked, chosen = []] = [openQuestion(), teach().show?.chosen];
  if (!asked?.choices[index]) return;
  if (!asked.several) answer({ chosen: [index] });
  else changeShow({ chosen: chosen.includes(index) ? chosen.filter((each) => each !== index) : [...chosen, index] });
}

export function toggleLabel(label: Label | undefined): void {
  const [{ show }, clip] = [teach(), clipOf(teach())];
  if (label && show && clip && !show.labellings[show.key])
    changeShow({ labelling: toggled(show.labelling, label, stage().frame, framesOf(clip)) });
}

/** Hands in what is ticked or labelled. Says whether there was anything to hand in. */
export function handIn(): boolean {
  const { show } = teach();
  if (show && openQuestion()?.several) answer({ chosen: show.chosen });
  else if (show && stepOf(teach())?.kind === 'practice' && !show.labellings[show.key]) {
    pause();
    changeShow({ labellings: { ...show.labellings, [show.key]: show.labelling } });
  } else return false;
  return true;
}

/** The clicker's one button. At a question it shows the answer first, and it never throws away one that is begun. */
export function next(): void {
  const { show } = teach();
  if (!show) return;
  const isBegun = show.chosen.length + Object.keys(show.labelling).length > 0;
  if (show.blank) changeShow({ blank: false });
  else if (isBegun && handIn()) return;
  else if (openQuestion()) answer(null);
  else if (stepOf(teach())?.kind === 'play' && !stage().playing) resume();
  else goTo(stepAfter(1));
}

export function back(): void {
  // Playing leads straight here again, so it is passed over unless it starts the clip.
  const before = stepAfter(-1);
  goTo(before?.kind === 'play' && stepAfter(-2)?.clip === before.clip ? stepAfter(-2) : before);
}

export function togglePlaying(): void {
  const kind = stepOf(teach())?.kind;
  if (stage().playing) pause();
  else if (!kind || kind === 'play' || kind === 'practice') resume();
  else next();
}

/** After a move by hand, or a new pause point, the show goes on from the frame on the stage. */
export function rejoin(): void {
  const [step, { frame }] = [stepOf(teach()), stage()];
  if (!step?.clip || step.kind === 'practice' || (step.kind !== 'play' && step.frame === frame)) return;
  const own = steps().filter(({ clip }) => clip === step.clip);
  const found = own.findLast((each) => each.kind === 'play' && each.frame <= frame && frame < (each.until ?? 0));
  changeShow({ key: (found ?? own.at(-1) ?? step).key });
}

export function scrub(frame: number): void {
  if (stepOf(teach())?.kind === 'question') return;
  cue(clipOf(teach()), frame);
  rejoin();
}

/** In a show it lasts for the step. Otherwise it is the clip's choice. */
export function toggleOverlay(overlay: Overlay): void {
  const before = shownOf(teach());
  const shown = before.includes(overlay) ? before.filter((each) => each !== overlay) : [...before, overlay];
  const [{ show }, step] = [teach(), stepOf(teach())];
  if (!show) editClip((clip) => ({ ...clip, overlays: shown }));
  else if (step && !hidesLabels(show, step)) changeShow({ shown });
}

export function toggleBlank(): void {
  pause();
  changeShow({ blank: !teach().show?.blank });
}

export function toggleNotesWindow(): void {
  const before = teach().show?.notesWindow;
  before?.close();
  const notesWindow = before ? undefined : (window.open('', '', 'popup,width=900,height=640') ?? undefined);
  if (!before && !notesWindow) report('The browser blocked the window of notes. Allow pop-ups for this page.');
  changeShow({ notesWindow });
}
