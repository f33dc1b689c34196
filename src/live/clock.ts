/** A live source has no frame table yet, so its analysis runs on a steady one that stands for the clock. */
import { type FrameTable, steadyTable } from '../case/frame-table';
import { GRID_SPACING } from '../case/grid';

export const MAX_HOURS = 12;
export const TICKS_PER_SLOT = 5;
const TICKS_PER_SECOND = TICKS_PER_SLOT / GRID_SPACING;

export const clockTable = (): FrameTable => steadyTable((MAX_HOURS * 3600 + 1) * TICKS_PER_SECOND, TICKS_PER_SECOND);

export const tickAt = (time: number): number => Math.floor((time + 1e-6) * TICKS_PER_SECOND);

export const slotAt = (time: number): number => Math.floor(tickAt(time) / TICKS_PER_SLOT);

export const timeOfTick = (tick: number): number => tick / TICKS_PER_SECOND;
