import { create } from 'zustand';
import type { Area } from '../case/reading';
import type { Moment } from '../protoflow/workflow';

/** What only the phase panel and the graph editor follow. */
export interface PhaseState {
  /** The second at the playhead. */
  moment?: Moment;
  /** What the user calls the prototypes of the model in use, by their places. */
  names: Record<number, string>;
  /** A box that is drawn, and waits for its object's name. */
  unnamed?: { box: Area; frame: number };
}

export const usePhases = create<PhaseState>(() => ({ names: {} }));
