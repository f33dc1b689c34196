import { create } from 'zustand';
import { type Note, newDocument } from '../case/document';
import type { Doubt } from '../case/doubts';
import type { History } from '../case/history';
import type { Interval } from '../case/intervals';
import { PHASE_LANE, type Run } from '../case/lanes';
import type { Proposals } from '../case/proposals';
import type { Span } from '../case/span';
import type { LabelFile } from '../formats/read';
import type { RecordingFacts } from '../formats/schemas';
import type { ModelFacts } from '../laptool/model-file';
import type { View } from '../player/player';
import type { Screening } from '../privacy/screening';
import type { PhaseFacts } from '../protoflow/facts';
import type { Outline } from '../protoflow/workflow';
import type { SaveStatus } from '../storage/autosave';
import type { CaseSummary, StoredModel } from '../storage/database';
import type { Compute } from '../tensor/compute';
import type { RecordingInfo, Source } from '../video/recording';
import type { SourceDialog } from './source-dialogs';

export type { CaseSummary };

export interface OpenCase extends RecordingInfo {
  id: string;
  /** Differs each time that a case is opened. */
  visit: number;
  title: string;
  recording: RecordingFacts;
  source: Source;
  date?: number;
  /** Its recording came from a live source, and is in the browser's storage. */
  isRecordedHere?: boolean;
  /** For a drawn case, the frames in which each tool really is in view. */
  drawn?: Record<string, Interval[]>;
}

export interface LoadedModel extends ModelFacts {
  file: File;
  fingerprint: string;
  isStarter: boolean;
}

export type LoadedPhaseModel = PhaseFacts & Pick<LoadedModel, 'file' | 'fingerprint' | 'isStarter'>;

/** An interval or a proposal on one lane. */
export interface Item extends Interval {
  lane: string;
  value: string;
}

export type Selection = Item | (Interval & { lane?: undefined });

export type PictureTarget = 'clip' | 'still' | 'images';

export type Dialog =
  | { kind: 'keys' | 'palette' | 'vocabulary' | 'sets' | 'export' | 'prototypes' | 'map' | 'masks' }
  | { kind: 'figures' | 'summary' | 'alike' | 'pair' }
  | { kind: 'pictures'; target: PictureTarget; includeProposals: boolean }
  | { kind: 'note'; note: Note }
  | { kind: 'import'; files: LabelFile[] }
  | { kind: 'find video'; summary: CaseSummary }
  | SourceDialog;

/** Long work, which can be cancelled. */
export interface Job {
  text: string;
  share?: number;
  secondsLeft?: number;
  cancel(): void;
}

/** What changes when someone acts. React renders from it. */
export interface AppState {
  library?: CaseSummary[];
  current?: OpenCase;
  screen: 'review' | 'annotate';
  /** A screen that covers the case's, or the start screen. */
  cover?: 'teach' | 'train' | 'pair';
  dialog?: Dialog;
  job?: Job;
  problem?: string;
  hint?: string;
  sampleIsLocal: boolean;

  compute?: Compute;
  model?: LoadedModel;
  models: StoredModel[];
  modelLoading: boolean;
  proposals?: Proposals;
  /** The recording is unlike the model's training. */
  unfamiliar: boolean;
  sweeping: boolean;
  screening?: Screening;
  /** Unless the screening in the background is stopped. */
  screeningRun?: { secondsLeft?: number };
  phaseModel?: LoadedPhaseModel;
  /** ProtoFlow's reading of the case, with its chapters as the lane that accepting them would give. */
  workflow?: Outline & { runs: readonly Run[] };
  /** The left panel: ProtoFlow's reasons or, in Review, the safety view or else the overview. */
  phasesShown: boolean;
  safetyShown: boolean;

  playing: boolean;
  rate: number;
  muted: boolean;
  loop?: Interval;
  heatShown: boolean;
  heatOpacity: number;
  /** The id of the one tool whose map is shown, if the others are hidden. */
  solo?: string;

  history: History;
  saving: SaveStatus;
  /** Another tab is editing this case. */
  readOnly: boolean;
  /** The label set being edited, and the one beside it: a set's id, or `MODEL`. */
  set: string;
  comparedWith?: string;
  lane: string;
  /** The phase that a drag on the phase lane paints. */
  brush?: string;
  selection?: Selection;
  /** The chosen object or relation of the scene graph. In a proposed graph, that is a tool's id. */
  part?: string;
  /** For each tool whose key was pressed once, the frame where that was. */
  started: Record<string, number>;
  doubt?: Doubt & { left: number };
}

export const MODEL = '#model';

/** What starts afresh with each case. */
export const FRESH_CASE = {
  cover: undefined,
  dialog: undefined,
  proposals: undefined,
  workflow: undefined,
  part: undefined,
  unfamiliar: false,
  safetyShown: false,
  playing: false,
  rate: 1,
  muted: true,
  loop: undefined,
  solo: undefined,
  history: { document: newDocument(), edits: [], done: 0 },
  saving: { state: 'saved' },
  readOnly: false,
  set: '',
  comparedWith: undefined,
  lane: PHASE_LANE,
  brush: undefined,
  selection: undefined,
  started: {},
  doubt: undefined,
} satisfies Partial<AppState>;

export const useApp = create<AppState>(() => ({
  ...FRESH_CASE,
  screen: 'review',
  sampleIsLocal: false,
  models: [],
  modelLoading: true,
  sweeping: false,
  phasesShown: false,
  heatShown: true,
  heatOpacity: 0.7,
}));

export interface Progress {
  share: number;
  framesPerSecond: number;
  secondsLeft?: number;
}

/** What changes with every frame. The screen follows it without React rendering. */
export interface LiveState {
  view: View;
  progress: Progress;
  /** The part of the case that the timeline shows. */
  span: Span;
  /** An interval as it is being dragged. */
  draft?: Item;
}

export const useLive = create<LiveState>(() => ({
  view: { frame: 0, playing: false, mapped: false },
  progress: { share: 0, framesPerSecond: 0 },
  span: { from: 0, to: 1 },
}));

export const playhead = (): number => useLive.getState().view.frame;
