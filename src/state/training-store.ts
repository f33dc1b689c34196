import { create } from 'zustand';
import type { Label } from '../case/vocabulary';
import type { TitledOperation } from '../formats/label-folder';
import type { LabelledCase } from '../laptool/training/examples';
import type { Outline } from '../laptool/training/plan';
import type { Comparison } from '../laptool/training/run';
import { DEFAULT_SETTINGS, METHOD_TITLES, type Settings } from '../laptool/training/settings';
import type { PhaseComparison } from '../protoflow/training/run';
import { DEFAULT_PHASE_SETTINGS, PHASE_METHOD_TITLES, type PhaseSettings } from '../protoflow/training/settings';
import type { PhaseOutline } from '../protoflow/training/split';
import type { StoredModel } from '../storage/database';
import type { Source } from '../video/recording';
import type { Job, PhaseJob, Report } from '../workers/training.worker';

/** A library case by its id, or one of a folder by its fingerprint. */
export type TrainingCase = LabelledCase & { key: string };

export type ToolJob = Omit<Job, 'cases'> & { target: 'tools'; cases: TrainingCase[]; oldTitle: string };
export type PhasesJob = Omit<PhaseJob, 'cases'> & { target: 'phases'; cases: TitledOperation[]; oldTitle: string };
export type TrainingJob = ToolJob | PhasesJob;

export const methodTitleOf = (job: TrainingJob): string =>
  job.target === 'tools' ? METHOD_TITLES[job.settings.method] : PHASE_METHOD_TITLES[job.settings.method];

export interface Run {
  stage?: Report['stage'];
  done: number;
  total: number;
  secondsLeft?: number;
  paused: boolean;
}

export interface Outcome extends Comparison {
  target: 'tools';
  job: ToolJob;
  model: StoredModel;
  /** Of the worst frames, in their order. */
  pictures: (Blob | undefined)[];
}

export interface PhaseOutcome extends PhaseComparison {
  target: 'phases';
  job: PhasesJob;
  model: StoredModel;
}

export interface TrainingState {
  target: StoredModel['target'];
  /** The keys of the cases to learn from. */
  chosen: string[];
  folder?: { cases: TrainingCase[]; remarks: string[] };
  /** The recordings that this page can read, by fingerprint. */
  sources: ReadonlyMap<string, Source>;
  settings: Settings;
  labelFolder?: { operations: (TitledOperation & { key: string })[]; remarks: string[] };
  phaseSettings: PhaseSettings;
  /** What training would do with the chosen cases, or why it cannot. */
  preview?: { outline: Outline; labels: Label[] } | { unfit: string };
  phasePreview?: { outline: PhaseOutline } | { unfit: string };
  previewing: boolean;
  run?: Run;
  /** Each step's losses, in the training that is running or has just ended. */
  losses: Partial<Record<Report['stage'], number[][]>>;
  /** A stored training that nothing is running. */
  interrupted?: TrainingJob;
  outcome?: Outcome | PhaseOutcome;
}

export const useTraining = create<TrainingState>(() => ({
  target: 'tools',
  phaseSettings: { ...DEFAULT_PHASE_SETTINGS, method: 'quick' },
  chosen: [],
  sources: new Map(),
  settings: DEFAULT_SETTINGS,
  previewing: false,
  losses: {},
}));

export function addSources(found: Iterable<readonly [fingerprint: string, source: Source]>): void {
  useTraining.setState(({ sources }) => ({ sources: new Map([...sources, ...found]) }));
}
