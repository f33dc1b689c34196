import type { FrameTable } from './frame-table';
import { Grid } from './grid';

/** The model's word on one position of the grid. */
export interface SlotResult {
  slot: number;
  scores: number[];
  present: boolean[];
}

/** What a model says of each grid frame of a case. It can be rebuilt, and is nobody's decision. */
export class Proposals {
  readonly grid: Grid;
  /** For each slot, 1 once it has a result. */
  readonly analysed: Uint8Array;
  /** For each tool, a value a slot. */
  readonly lanes: { scores: Float32Array; present: Uint8Array }[];
  private count = 0;

  constructor(table: FrameTable, tools: number) {
    this.grid = new Grid(table);
    const slots = this.grid.frames.length;
    this.analysed = new Uint8Array(slots);
    this.lanes = Array.from({ length: tools }, () => ({
      scores: new Float32Array(slots),
      present: new Uint8Array(slots),
    }));
  }

  get share(): number {
    return this.count / this.analysed.length;
  }

  add({ slot, scores, present }: SlotResult): void {
    if (!this.analysed[slot]) this.count++;
    this.analysed[slot] = 1;
    this.lanes.forEach((lane, tool) => {
      lane.scores[slot] = scores[tool] ?? 0;
      lane.present[slot] = Number(present[tool]);
    });
  }
}
