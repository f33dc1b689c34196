import { ofKind, titleOf } from '../case/vocabulary';
import { LABEL_ENDINGS } from '../formats/read';
import { closeCase } from './cases';
import { comparisonOf, nextDisagreement, takeSide, toggleBlind } from './comparing';
import { acceptChosen, acceptToPlayhead, rejectChosen, rejectToPlayhead, reopenRange } from './deciding';
import { revertGraph } from './drawing';
import {
  createHere,
  eraseRange,
  mergeNext,
  nudge,
  paintPhase,
  setEdge,
  splitHere,
  toggleOutside,
  toggleTool,
  toggleUnsure,
} from './editing';
import { pickFiles } from './files';
import { backUpLibrary } from './library';
import { changeLane, goToItem, goToUnreviewed, nextDoubt, startNote, toggleLoop } from './navigation';
import { usePhases } from './phase-store';
import { nextFlag } from './phases';
import { showPictureExport } from './picture-exports';
import { move, RATES, setRate, zoomTimeline } from './playback';
import { exportFigures } from './review/archive';
import { PAIR_COMMANDS, REVIEW_COMMANDS } from './review/commands';
import { travel } from './saving';
import { showCover, showScreen } from './screens';
import { fitsPhases, hasPictures, hasSound, inCase, isBlind, labelsOf, showsPhases } from './selectors';
import { SOURCE_COMMANDS } from './source-commands';
import { type AppState, useApp } from './store';
import { TEACH_COMMANDS } from './teach/commands';
import { type TrainingState, useTraining } from './training-store';
import { player } from './workers';

export const MENUS = ['Case', 'Edit', 'Decide', 'Label', 'Operation', 'Play', 'View'] as const;

export interface Command {
  menu: (typeof MENUS)[number];
  title: string;
  /** Lower-case `KeyboardEvent.key` values, after any `ctrl+` and `shift+`. The first is the one shown. */
  keys: string[];
  /** Whether holding the key repeats it. */
  repeats?: boolean;
  available(state: AppState): boolean;
  run(): unknown;
}

const always = (): boolean => true;
const annotating = (state: AppState): boolean => inCase(state) && state.screen === 'annotate';
const editable = (state: AppState): boolean => inCase(state) && !state.readOnly;
const editing = (state: AppState): boolean => annotating(state) && editable(state);
const pictured = (state: AppState): boolean => inCase(state) && hasPictures(state);
const phased = (state: AppState): boolean => inCase(state) && showsPhases(state);
const comparing = (state: AppState): boolean => editing(state) && comparisonOf(state) !== undefined;

const inMenu =
  (menu: Command['menu'], available: Command['available']) =>
  (title: string, keys: string[], run: Command['run'], more?: Partial<Command>): Command => ({
    menu,
    title,
    keys,
    run,
    available,
    ...more,
  });
const [ofCase, edit, decide, label, play, view] = [
  inMenu('Case', inCase),
  inMenu('Edit', editing),
  inMenu('Decide', editing),
  inMenu('Label', editing),
  inMenu('Play', inCase),
  inMenu('View', inCase),
];
export const GRAPH_FIELD = 'graph-field';
const HELD = { repeats: true };

const show =
  (kind: 'keys' | 'palette' | 'vocabulary' | 'sets' | 'export' | 'prototypes' | 'map' | 'masks') => (): void =>
    useApp.setState({ dialog: { kind } });
const toggle = (flag: 'muted' | 'heatShown' | 'phasesShown') => (): void =>
  useApp.setState((state) => ({ [flag]: !state[flag] }));

function shiftRate(by: number): void {
  const rate = RATES[RATES.indexOf(useApp.getState().rate) + by];
  if (rate) setRate(rate);
}

function deselect(): void {
  useApp.setState({ selection: undefined, part: undefined, doubt: undefined, problem: undefined });
  usePhases.setState({ unnamed: undefined });
}

export function typeInGraph(): void {
  useApp.setState({ screen: 'annotate', phasesShown: true });
  const focus = (): void => document.getElementById(GRAPH_FIELD)?.focus();
  // At once, or the first letters would be taken for commands, and again for a field that is not on the page yet.
  focus();
  requestAnimationFrame(focus);
}

function showTrain(): void {
  showCover('train');
  if (useApp.getState().current?.source.kind === 'none') chooseTarget('phases');
}

function showPhaseTraining(): void {
  showTrain();
  chooseTarget('phases');
}

/** Which model the Train screen is about. It stays on the one that is being trained. */
export function chooseTarget(target: TrainingState['target']): void {
  const { run, phaseSettings, target: before } = useTraining.getState();
  if (run || target === before) return;
  const state = useApp.getState();
  // Quick training cannot teach the model another procedure.
  const method = state.current && !fitsPhases(state) ? 'full' : phaseSettings.method;
  useTraining.setState({ target, phaseSettings: { ...phaseSettings, method }, outcome: undefined, losses: {} });
}

/** The one table behind keys, buttons, menus, the palette and the sheet of keys. */
export const COMMANDS = {
  open: ofCase('Open a recording', ['ctrl+o'], () => pickFiles(), { available: always }),
  ...SOURCE_COMMANDS,
  ...REVIEW_COMMANDS,
  ...TEACH_COMMANDS,
  library: ofCase('Go to the library', [], closeCase, {
    available: (state) => inCase(state) || state.cover !== undefined,
  }),
  train: ofCase('Train a model', [], showTrain, { available: always }),
  trainPhases: ofCase('Train a model of phases', [], showPhaseTraining, { available: always }),
  import: ofCase('Import labels', ['ctrl+i'], () => pickFiles(LABEL_ENDINGS), {
    available: editable,
  }),
  export: ofCase('Export', ['ctrl+e'], show('export')),
  clip: ofCase('Export a clip', ['shift+c'], () => showPictureExport('clip'), { available: pictured }),
  still: ofCase('Export this frame as a still', ['shift+s'], () => showPictureExport('still'), { available: pictured }),
  masks: ofCase('Mask burned-in text', ['shift+t'], show('masks'), { available: pictured }),
  vocabulary: ofCase('Edit the vocabulary', ['v'], show('vocabulary'), { available: editable }),
  sets: ofCase('Label sets and comparing', ['p'], show('sets'), { available: annotating }),
  exportFigures: ofCase("Export every case's figures", [], exportFigures, { available: always }),
  backUp: ofCase('Back up the library', [], backUpLibrary, { available: always }),
  restore: ofCase('Restore a backup', [], () => pickFiles('.zip,.trocar,.jsonl'), {
    available: ({ current }) => !current,
  }),

  undo: edit('Undo', ['ctrl+z'], () => travel('Undo'), {
    ...HELD,
    available: (state) => editable(state) && state.history.done > 0,
  }),
  redo: edit('Redo', ['ctrl+shift+z', 'ctrl+y'], () => travel('Redo'), {
    ...HELD,
    available: (state) => editable(state) && state.history.done < state.history.edits.length,
  }),
  create: edit('New interval on this lane', ['c'], createHere),
  setIn: edit('Start here', ['i'], () => setEdge('start')),
  setOut: edit('End here', ['o'], () => setEdge('end')),
  deselect: edit('Select nothing', ['escape'], deselect, { available: inCase }),
  split: edit('Split at the playhead', ['s'], splitHere),
  merge: edit('Merge with the next', ['j'], mergeNext),
  erase: edit('Erase the range from this lane', ['k'], eraseRange),
  moveEarlier: edit('Move a frame earlier', [','], () => nudge(-1, -1), HELD),
  moveLater: edit('Move a frame later', ['.'], () => nudge(1, 1), HELD),
  startEarlier: edit('Start a frame earlier', ['q'], () => nudge(-1, 0), HELD),
  startLater: edit('Start a frame later', ['w'], () => nudge(1, 0), HELD),
  endEarlier: edit('End a frame earlier', ['e'], () => nudge(0, -1), HELD),
  endLater: edit('End a frame later', ['r'], () => nudge(0, 1), HELD),

  accept: decide('Accept', ['enter'], acceptChosen),
  reject: decide('Reject or delete', ['delete', 'backspace'], rejectChosen),
  acceptToHere: decide('Accept up to the playhead', ['shift+enter'], acceptToPlayhead),
  rejectToHere: decide('Reject up to the playhead', ['shift+delete', 'shift+backspace'], rejectToPlayhead),
  reopen: decide('Mark the range unreviewed', ['shift+u'], reopenRange),
  nextDoubt: decide('Next doubt', ['n'], nextDoubt, {
    available: (state) => annotating(state) && !isBlind(state) && state.proposals !== undefined,
  }),
  nextUnreviewed: decide('Next unreviewed frame', ['shift+n'], goToUnreviewed, { available: annotating }),
  blind: decide('Blind mode', ['b'], toggleBlind),
  nextDisagreement: decide('Next disagreement', ['g'], nextDisagreement, { available: comparing }),
  takeLeft: decide('Take the left side', ['<'], () => takeSide('left'), { available: comparing }),
  takeRight: decide('Take the right side', ['>'], () => takeSide('right'), { available: comparing }),

  unsure: label('Mark unsure', ['u'], toggleUnsure),
  outside: label('Start or end Out of body', ['shift+o'], toggleOutside, {
    available: (state) => editing(state) && hasPictures(state),
  }),
  graph: label('Add to the scene graph', ['/'], typeInGraph, { available: editable }),
  revertGraph: label('Go back to the proposed graph', [], revertGraph),
  note: label('Add a note', ['t'], startNote, { available: editable }),

  play: play('Play or pause', [' '], () => player.togglePlaying()),
  previousFrame: play('Previous frame', ['arrowleft', 'd'], () => move('step', -1), HELD),
  nextFrame: play('Next frame', ['arrowright', 'f'], () => move('step', 1), HELD),
  back: play('Back one second', ['shift+arrowleft', 'shift+d'], () => move('skip', -1), HELD),
  forward: play('Forward one second', ['shift+arrowright', 'shift+f'], () => move('skip', 1), HELD),
  farBack: play('Back 30 seconds', ['pageup'], () => move('skip', -30), HELD),
  farForward: play('Forward 30 seconds', ['pagedown'], () => move('skip', 30), HELD),
  start: play('Go to the start', ['home'], () => move('seek', 0)),
  end: play('Go to the end', ['end'], () => move('seek', Infinity)),
  faster: play('Faster', ['+', '='], () => shiftRate(1)),
  slower: play('Slower', ['-'], () => shiftRate(-1)),
  loop: play('Loop the selection', ['l'], toggleLoop, {
    available: (state) => annotating(state) || (inCase(state) && state.loop !== undefined),
  }),
  sound: play('Sound', ['m'], toggle('muted'), {
    available: (state) => inCase(state) && hasSound(state),
  }),

  screen: view('Switch Review and Annotate', ['a'], () =>
    showScreen(useApp.getState().screen === 'review' ? 'annotate' : 'review'),
  ),
  laneUp: view('Lane above', ['arrowup'], () => changeLane(-1), { ...HELD, available: annotating }),
  laneDown: view('Lane below', ['arrowdown'], () => changeLane(1), { ...HELD, available: annotating }),
  previousItem: view('Previous interval', ['['], () => goToItem(-1), { ...HELD, available: annotating }),
  nextItem: view('Next interval', [']'], () => goToItem(1), { ...HELD, available: annotating }),
  heat: view('Heat maps', ['h'], toggle('heatShown')),
  phases: view('Phase panel', ['y'], toggle('phasesShown')),
  prototypes: view('Prototypes', ['shift+p'], show('prototypes'), { available: phased }),
  map: view('Map of the phases', ['shift+m'], show('map'), { available: phased }),
  nextFlag: view('Next unusual moment', ['shift+y'], nextFlag, { available: phased }),
  zoomIn: view('Zoom the timeline in', ['z'], () => zoomTimeline(2), HELD),
  zoomOut: view('Zoom the timeline out', ['x'], () => zoomTimeline(0.5), HELD),
  zoomToFit: view('Show the whole case', ['0'], () => zoomTimeline(0)),
  palette: view('Find a command', ['ctrl+k'], show('palette'), { available: always }),
  benchmark: view(
    'Benchmark this computer',
    [],
    () => void window.open(`benchmark.html${location.search}`, '_blank', 'noopener'),
    { available: always },
  ),
  help: view('List the keys', ['?'], show('keys'), { available: always }),
};

/** The table, with a command for each of the case's tools and phases. The first nine of each have keys. */
export function allCommands(state: AppState): Command[] {
  if (state.cover === 'pair')
    return [...Object.values(PAIR_COMMANDS), ...Object.values(COMMANDS).filter(({ available }) => available(state))];
  const key = (prefix: string, index: number): string[] => (index < 9 ? [`${prefix}${index + 1}`] : []);
  return [
    ...Object.values(COMMANDS),
    ...ofKind(labelsOf(state), 'tool').map((tool, index) =>
      label(`Start or end ${titleOf(tool)}`, key('', index), () => toggleTool(tool)),
    ),
    ...ofKind(labelsOf(state), 'phase').map((phase, index) =>
      label(`Phase: ${titleOf(phase)}`, key('shift+', index), () => paintPhase(phase)),
    ),
  ];
}
