import { create } from 'zustand';
import type { Label } from '../case/vocabulary';
import type { LabelledCase } from '../laptool/training/examples';
import type { Outline } from '../laptool/training/plan';
import type { Comparison } from '../laptool/training/run';
import { DEFAULT_SETTINGS, type Settings, type Stage } from '../laptool/training/settings';
import type { StoredModel } from '../storage/database';
import type { Source } from '../video/recording';
import type { Job } from '../workers/training.worker';

/** A library case by its id, or one of a folder by its fingerprint. */
export type TrainingCase = LabelledCase & { key: string };

export type TrainingJob = Omit<Job, 'cases'> & { cases: TrainingCase[]; oldTitle: string };

export interface Run {
  stage?: Stage;
  done: number;
  total: number;
  secondsLeft?: number;
  paused: boolean;
}

export interface Outcome extends Comparison {
  job: TrainingJob;
  model: StoredModel;
  /** Of the worst frames, in their order. */
  pictures: (Blob | undefined)[];
}

export interface TrainingState {
  /** The keys of the cases to learn from. */
  chosen: string[];
  folder?: { cases: TrainingCase[]; remarks: string[] };
  /** The recordings that this page can read, by fingerprint. */
  sources: ReadonlyMap<string, Source>;
  settings: Settings;
  /** What training would do with the chosen cases, or why it cannot. */
  preview?: { outline: Outline; labels: Label[] } | { unfit: string };
  previewing: boolean;
  run?: Run;
  /** Each step's losses, in the training that is running or has just ended. */
  losses: Partial<Record<Stage, number[][]>>;
  /** A stored training that nothing is running. */
  interrupted?: TrainingJob;
  outcome?: Outcome;
}

export const useTraining = create<TrainingState>(() => ({
  chosen: [],
  sources: new Map(),
  settings: DEFAULT_SETTINGS,
  previewing: false,
  losses: {},
}));

export function addSources(found: Iterable<readonly [fingerprint: string, source: Source]>): void {
  useTraining.setState(({ sources }) => ({ sources: new Map([...sources, ...found]) }));
}
