/** Keeps ProtoFlow's reading of the open case in step with its labels, its analysis and the playhead. */
import { shallow } from 'zustand/shallow';
import { at } from '../case/arrays';
import { secondFrames, secondOf } from '../case/frame-table';
import { scenesAt } from '../case/scenes';
import { type Label, wordsOf } from '../case/vocabulary';
import { placesIn } from '../protoflow/course';
import { phaseRuns } from '../protoflow/phase-runs';
import type { Flag, PhaseMap } from '../protoflow/workflow';
import { hint, report } from './notices';
import { usePhases } from './phase-store';
import { seekToFrame } from './playback';
import { activeSet, labelsOf, sceneSourceOf, showsPhases } from './selectors';
import { type AppState, playhead, useApp, useLive } from './store';
import { phaser } from './workers';

const app = useApp.getState;
// Moments of one prototype that are nearer than this are the same one.
const APART_SECONDS = 30;

/** For each of the model's phases, the case's label, or else a plain one. */
export function phaseLabels({ phaseModel }: Pick<AppState, 'phaseModel'>, labels: readonly Label[]): Label[] {
  const places = placesIn(phaseModel?.phases ?? [], labels, 'phase');
  return (phaseModel?.phases ?? []).map(
    (phase, place) =>
      labels.find(({ id }) => places.get(id) === place) ?? {
        ...phase,
        kind: 'phase',
        colour: '#c8ced8',
        definition: '',
      },
  );
}

let asked = 0;

async function explainPlayhead(): Promise<void> {
  const turn = ++asked;
  const { current } = app();
  const moment = current && showsPhases(app()) ? await phaser.explain(secondOf(current.table, playhead())) : undefined;
  if (turn === asked) usePhases.setState({ moment });
}

let following = 0;

async function follow(): Promise<void> {
  const turn = ++following;
  const state = app();
  const { current, phaseModel } = state;
  if (!current || !phaseModel || !showsPhases(state)) {
    useApp.setState({ workflow: undefined });
    return explainPlayhead();
  }
  const source = sceneSourceOf(state);
  void phaser.set({ words: wordsOf(source), scenes: scenesAt(source, secondFrames(current.table)) });
  // The second on screen comes first, and again once its chapter is known.
  await explainPlayhead();
  const outline = turn === following ? await phaser.outline() : undefined;
  if (!outline || turn !== following || app().current !== current) return;
  useApp.setState({
    workflow: { ...outline, runs: phaseRuns(phaseModel.phases, labelsOf(app()), current.table, outline.chapters) },
  });
  await explainPlayhead();
}

export function watchPhases(): void {
  let [inputs, share, due] = [[] as unknown[], 0, false];
  let running: Promise<void> | undefined;
  const soon = (): void => {
    if (due) return;
    due = true;
    // After the edit has been painted.
    setTimeout(() => {
      due = false;
      const own: Promise<void> = follow()
        .catch(report)
        .finally(() => {
          if (running === own) running = undefined;
          catchUp();
        });
      running = own;
    });
  };
  // The analysis waits its turn, where an edit interrupts: it reports too often for a long case ever to be finished.
  const catchUp = (): void => {
    if (running || share === useLive.getState().progress.share) return;
    share = useLive.getState().progress.share;
    soon();
  };
  useApp.subscribe((state) => {
    const { labels, terms, lanes, objects, relations, keyFrames } = state.history.document;
    const now = [
      state.current,
      state.phaseModel,
      state.proposals,
      activeSet(state),
      labels,
      terms,
      lanes,
      objects,
      relations,
      keyFrames,
    ];
    if (shallow(now, inputs)) return;
    if (state.current !== inputs[0]) usePhases.setState({ moment: undefined, unnamed: undefined });
    inputs = now;
    soon();
  });
  useLive.subscribe(({ view }, before) => {
    const { current } = app();
    catchUp();
    if (current && secondOf(current.table, view.frame) !== secondOf(current.table, before.view.frame))
      explainPlayhead().catch(report);
  });
}

export function seekToSecond(second: number): void {
  const { current } = app();
  if (current) seekToFrame(at(secondFrames(current.table), second));
}

export const flagAt = ({ workflow }: AppState, second?: number): Flag | undefined =>
  workflow?.flags.find(({ start, end }) => second !== undefined && start <= second && second < end);

export function nextFlag(): void {
  const { workflow, current } = app();
  const now = current ? secondOf(current.table, playhead()) : 0;
  const flag = workflow?.flags.find(({ peak }) => peak > now) ?? workflow?.flags[0];
  if (flag) seekToSecond(flag.peak);
  else hint('Nothing in this case is flagged as unusual.');
}

/** The seconds of this case that are nearest to a prototype, among those whose chapter is its phase. */
export function nearestMoments(
  { distances, chapters }: NonNullable<AppState['workflow']>,
  prototype: number,
  phase: number,
  count: number,
): number[] {
  const gapAt = (second: number): number => at(distances, (second * distances.length) / chapters.length + prototype);
  const found: number[] = [];
  for (const second of [...chapters.keys()]
    .filter((each) => chapters[each] === phase)
    .sort((a, b) => gapAt(a) - gapAt(b)))
    if (found.length < count && found.every((other) => Math.abs(other - second) >= APART_SECONDS)) found.push(second);
  return found;
}

export const phaseMap = (): Promise<PhaseMap | undefined> => phaser.map();
