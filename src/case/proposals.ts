import { at } from './arrays';
import type { FrameTable } from './frame-table';
import { Grid } from './grid';
import type { Interval } from './intervals';
import { ABSENT, type Lanes, type Run } from './lanes';
import { findLabel, type Label, ofKind } from './vocabulary';

/** The model's word on one position of the grid. */
export interface SlotResult {
  slot: number;
  scores: number[];
  present: boolean[];
  unfamiliar?: boolean;
}

/** A model's results over a case's grid, as they are stored. */
export interface Analysis {
  /** For each slot, 1 once it has a result. */
  analysed: Uint8Array;
  /** How many of those are unlike the pictures that the model was trained on. */
  unfamiliar: number;
  /** For each of the model's tools, a value a slot. */
  tools: { name: string; scores: Float32Array; present: Uint8Array }[];
}

const LEAST_UNFAMILIAR = 25;

/** What a model says of each grid frame of a case. It can be rebuilt, and is nobody's decision. */
export class Proposals {
  readonly grid: Grid;
  readonly analysis: Analysis;
  private readonly frames: number;
  private count: number;
  private cached: { labels: readonly Label[]; lanes: Lanes } | undefined;

  constructor(table: FrameTable, tools: readonly string[], stored?: Analysis) {
    this.grid = new Grid(table);
    this.frames = table.times.length;
    const slots = this.grid.frames.length;
    const fits = stored?.analysed.length === slots && stored.tools.length === tools.length;
    this.analysis = fits
      ? stored
      : {
          analysed: new Uint8Array(slots),
          unfamiliar: 0,
          tools: tools.map((name) => ({ name, scores: new Float32Array(slots), present: new Uint8Array(slots) })),
        };
    this.count = this.analysis.analysed.reduce((sum, done) => sum + done, 0);
  }

  static stored(table: FrameTable, analysis: Analysis): Proposals {
    return new Proposals(
      table,
      analysis.tools.map(({ name }) => name),
      analysis,
    );
  }

  get share(): number {
    return this.count / this.grid.frames.length;
  }

  /** Whether most of what is analysed, and five seconds at least, is unlike the model's training. */
  get isUnfamiliar(): boolean {
    return this.analysis.unfamiliar > Math.max(this.count / 2, Math.min(LEAST_UNFAMILIAR, this.grid.frames.length) - 1);
  }

  resultAt(slot: number): SlotResult {
    const { tools } = this.analysis;
    return {
      slot,
      scores: tools.map(({ scores }) => at(scores, slot)),
      present: tools.map(({ present }) => present[slot] === 1),
    };
  }

  add({ slot, scores, present, unfamiliar }: SlotResult): void {
    if (!this.analysis.analysed[slot]) this.count++;
    if (!this.analysis.analysed[slot] && unfamiliar) this.analysis.unfamiliar++;
    this.analysis.analysed[slot] = 1;
    this.cached = undefined;
    this.analysis.tools.forEach((tool, index) => {
      tool.scores[slot] = scores[index] ?? 0;
      tool.present[slot] = Number(present[index]);
    });
  }

  /** The frames that slots `[first, end)` speak for. */
  spanOf(first: number, end: number): Interval {
    return { start: this.grid.frames[first] ?? this.frames, end: this.grid.frames[end] ?? this.frames };
  }

  /** The model's tools that a vocabulary has, each with its label. */
  toolsIn(labels: readonly Label[]): (Analysis['tools'][number] & { label: Label })[] {
    return this.analysis.tools.flatMap((tool) => {
      const label = modelLabel(labels, tool.name);
      return label ? [{ ...tool, label }] : [];
    });
  }

  /** The lanes that accepting everything would give. */
  lanes(labels: readonly Label[]): Lanes {
    if (this.cached?.labels !== labels) {
      const entries = this.toolsIn(labels).map(({ label, present }) => [label.id, this.runsOf(present, label.id)]);
      this.cached = { labels, lanes: Object.fromEntries(entries) };
    }
    return this.cached.lanes;
  }

  private runsOf(present: Uint8Array, id: string): Run[] {
    const { analysed } = this.analysis;
    const runs: Run[] = [];
    for (let first = 0, end = 1; first < analysed.length; first = end++) {
      while (analysed[end] === analysed[first] && present[end] === present[first]) end++;
      if (analysed[first])
        runs.push({ ...this.spanOf(first, end), value: present[first] ? id : ABSENT, origin: 'accepted' });
    }
    return runs;
  }
}

/** The label that a model's tool proposes for: the one that first had its name, so that proposals follow a rename. */
export function modelLabel(labels: readonly Label[], name: string): Label | undefined {
  const tools = ofKind(labels, 'tool');
  return tools.find(({ id }) => id === name) ?? findLabel(tools, name);
}
