/** The one table behind Teach's own keys, its buttons and its sheet of keys. */
import { frameAt, timeOf } from '../../case/frame-table';
import { ofKind } from '../../case/vocabulary';
import { OVERLAYS, type Overlay, tableOf } from '../../lesson/lesson';
import { practisedLabels } from '../../lesson/practice';
import { trim } from './clips';
import { undoEdit } from './lessons';
import { chooseTool, cycleZoom, editPause, eraseMarks, nudge, pressByKey } from './pointing';
import { RATES, setRate, toggleMuted } from './projector';
import {
  back,
  choose,
  handIn,
  next,
  present,
  scrub,
  toggleBlank,
  toggleLabel,
  toggleNotesWindow,
  toggleOverlay,
  togglePlaying,
} from './showing';
import { clipOf, lessonOf, stepOf, useStage, useTeach } from './store';

export interface Action {
  title: string;
  /** As a command's are. */
  keys: string[];
  /** Without it, in both. */
  only?: 'editor' | 'show';
  repeats?: boolean;
  run(): unknown;
}

export const SHOW_ID = 'show';

const teach = useTeach.getState;
const stage = useStage.getState;
const action = (title: string, keys: string[], run: Action['run'], more?: Partial<Action>): Action => ({
  title,
  keys,
  run,
  ...more,
});
const [EDITOR, SHOW, HELD] = [{ only: 'editor' }, { only: 'show' }, { repeats: true }] as const;
const overlay = (name: Overlay, key: string): Action => action(OVERLAYS[name], [key], () => toggleOverlay(name));

const shiftRate = (by: number): void => setRate(RATES[RATES.indexOf(stage().rate) + by] ?? stage().rate);

function skip(seconds: number): void {
  const clip = clipOf(teach());
  if (!clip) return;
  const { frame } = stage();
  const found = frameAt(tableOf(clip), timeOf(tableOf(clip), frame) + seconds);
  scrub(found === frame ? frame + Math.sign(seconds) : found);
}

/** Some clickers send arrows. While a learner labels, they move in the clip. */
const arrow = (seconds: number, inShow: () => void) => (): void =>
  teach().show && stepOf(teach())?.kind !== 'practice' ? inShow() : skip(seconds);

function changeClip(by: number): void {
  const clips = lessonOf(teach())?.clips ?? [];
  const clip = clips[clips.findIndex(({ id }) => id === clipOf(teach())?.id) + by];
  if (clip) useTeach.setState({ clipId: clip.id });
}

/** A refusal leaves the show in its window. */
export const fillScreen = (): unknown =>
  document
    .getElementById(SHOW_ID)
    ?.requestFullscreen?.()
    .catch(() => {});

export const ACTIONS = {
  next: action('Next', ['pagedown', 'arrowdown'], next, SHOW),
  back: action('Back', ['pageup', 'arrowup'], back, SHOW),
  right: action('Next, or a second on when editing or labelling', ['arrowright'], arrow(1, next)),
  left: action('Back, or a second back when editing or labelling', ['arrowleft'], arrow(-1, back)),
  play: action('Play or pause', [' '], togglePlaying),
  previousFrame: action('Previous frame', ['d'], () => scrub(stage().frame - 1), HELD),
  nextFrame: action('Next frame', ['f'], () => scrub(stage().frame + 1), HELD),
  slower: action('Slower', ['-'], () => shiftRate(-1)),
  faster: action('Faster', ['+', '='], () => shiftRate(1)),
  mute: action('Narration', ['m'], toggleMuted),
  zoom: action('Zoom', ['z'], () => cycleZoom()),
  pen: action('Pen', ['p'], () => chooseTool('pen')),
  arrow: action('Arrow', ['a'], () => chooseTool('arrow')),
  spotlight: action('Spotlight', ['s'], () => chooseTool('spotlight')),
  erase: action("Erase this frame's drawings", ['e'], eraseMarks),
  enter: action(
    'Start or end a stroke, point, or check an answer',
    ['enter'],
    () => pressByKey() || handIn() || next(),
  ),
  heat: overlay('heat', 'h'),
  names: overlay('names', 't'),
  graph: overlay('graph', 'g'),
  phase: overlay('phase', 'y'),
  blank: action('Black screen', ['b', '.'], toggleBlank, SHOW),
  notes: action('Notes in a second window', ['n'], toggleNotesWindow, SHOW),
  fullScreen: action(
    'Full screen',
    ['f5', 'shift+f5'],
    () => (document.fullscreenElement ? document.exitFullscreen() : fillScreen()),
    SHOW,
  ),
  present: action('Present', ['ctrl+enter'], () => present(), EDITOR),
  addPause: action('Add a pause point', ['q'], () => editPause((pause) => ({ ...pause, reveal: true })), EDITOR),
  trimStart: action('Start the clip here', ['i'], () => trim('start'), EDITOR),
  trimEnd: action('End the clip here', ['o'], () => trim('end'), EDITOR),
  previousClip: action('Previous clip', ['arrowup'], () => changeClip(-1), EDITOR),
  nextClip: action('Next clip', ['arrowdown'], () => changeClip(1), EDITOR),
  undo: action('Undo', ['ctrl+z'], undoEdit, EDITOR),
  help: action('List the keys', ['?'], () => useTeach.setState({ dialog: 'keys' })),
};

const NUDGES = { left: [-1, 0], right: [1, 0], up: [0, -1], down: [0, 1] } as const;

/** A number picks a choice or, in practice, a tool, and with Shift a phase. */
function pick(place: number, shifted: boolean): void {
  const step = stepOf(teach());
  if (step?.kind !== 'practice' || !step.clip) choose(place);
  else toggleLabel(ofKind(practisedLabels(step.clip), shifted ? 'phase' : 'tool')[place]);
}

export const actionsNow = (): Action[] =>
  Object.values(ACTIONS).filter(({ only }) => !only || only === (teach().show ? 'show' : 'editor'));

export function actionForKey({ key, code, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): Action | undefined {
  const name = key.toLowerCase();
  const chord = `${ctrlKey || metaKey ? 'ctrl+' : ''}${shiftKey && /^[a-z]/.test(name) ? 'shift+' : ''}${name}`;
  const digit = /^(?:Digit|Numpad)([1-9])$/.exec(code)?.[1];
  const [, way] = /^shift\+arrow(\w+)$/.exec(chord) ?? [];
  if (altKey || teach().narrating || !(teach().show || clipOf(teach()) || chord === 'ctrl+z')) return undefined;
  if (digit && !ctrlKey && !metaKey) return action('Choose', [], () => pick(Number(digit) - 1, shiftKey));
  if (way) {
    const [across, down] = NUDGES[way as keyof typeof NUDGES];
    return action('Move the pointer', [], () => nudge(across, down), HELD);
  }
  return actionsNow().find(({ keys }) => keys.includes(chord));
}
