import { create } from 'zustand';
import type { Signal } from '../live/signal';

export interface LiveNote {
  time: number;
  text: string;
}

/** The live source's screen. */
export interface CaptureState {
  stage: 'connecting' | 'absent' | 'preview' | 'starting' | 'recording' | 'ending';
  devices: { id: string; name: string }[];
  device?: string;
  signal?: Signal;
  aspect: number;
  /** The device is there, and sends nothing. */
  silent: boolean;
  /** Whole seconds recorded, and their size. */
  seconds: number;
  bytes: number;
  /** How far the making of the case has got. */
  kept?: number;
  /** By lane, what is marked now. */
  marked: Record<string, string | undefined>;
  notes: LiveNote[];
  /** A note belongs to the moment at which its typing began. */
  draft?: LiveNote;
}

export const useCapture = create<CaptureState>(() => ({
  stage: 'connecting',
  devices: [],
  aspect: 16 / 9,
  silent: false,
  seconds: 0,
  bytes: 0,
  marked: {},
  notes: [],
}));
