import { create } from 'zustand';
import type { Interval } from '../case/intervals';
import type { Proposals } from '../case/proposals';
import type { Span } from '../case/span';
import type { Label } from '../case/vocabulary';
import type { View } from '../player/player';
import type { Compute } from '../tensor/compute';
import type { RecordingInfo, Source } from '../video/recording';

export interface OpenCase extends RecordingInfo {
  id: string;
  title: string;
  source: Source;
  /** For a drawn case, the frames in which each tool really is in view. */
  drawn?: Record<string, Interval[]>;
}

export interface LoadedModel {
  title: string;
  backbone: string;
  tools: Label[];
  isStarter: boolean;
}

/** What changes when someone acts. React renders from it. */
export interface AppState {
  current?: OpenCase;
  /** A wait that holds up opening a case. */
  opening?: { text: string; share?: number; cancel(): void };
  problem?: string;
  sampleIsLocal: boolean;
  compute?: Compute;
  model?: LoadedModel;
  modelLoading: boolean;
  proposals?: Proposals;
  sweeping: boolean;
  playing: boolean;
  rate: number;
  muted: boolean;
  heatShown: boolean;
  heatOpacity: number;
  /** The name of the one tool whose map is shown, if the others are hidden. */
  solo?: string;
  helpShown: boolean;
}

export const useApp = create<AppState>(() => ({
  sampleIsLocal: false,
  modelLoading: true,
  sweeping: false,
  playing: false,
  rate: 1,
  muted: true,
  heatShown: true,
  heatOpacity: 0.7,
  helpShown: false,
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
}

export const useLive = create<LiveState>(() => ({
  view: { frame: 0, playing: false, mapped: false },
  progress: { share: 0, framesPerSecond: 0 },
  span: { from: 0, to: 1 },
}));

/** Whether a tool's map and name belong on the picture. */
export function showsTool({ heatShown, solo }: AppState, tool: Label): boolean {
  return heatShown && (solo === undefined || solo === tool.name);
}
