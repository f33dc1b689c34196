import { shallow } from 'zustand/shallow';
import { decidedSpans, reviewedSpans } from '../../case/document';
import { type Interval, outside } from '../../case/intervals';
import { GRAPH_LANE, OUTSIDE_LANE, PHASE_LANE, present, UNSURE_LANE } from '../../case/lanes';
import type { Proposals } from '../../case/proposals';
import type { Span } from '../../case/span';
import { ofKind, titleOf } from '../../case/vocabulary';
import { clockTime } from '../../case/wording';
import { comparisonOf } from '../../state/comparing';
import { chosenPart } from '../../state/drawing';
import { startedSpan } from '../../state/editing';
import { activeLanes, decidedRuns, isBlind, labelsOf, proposedOn } from '../../state/selectors';
import type { AppState, LiveState, OpenCase } from '../../state/store';
import { Brush, hatch, type Pen } from './brush';
import { paintCurve, paintFlags } from './curves';
import {
  ANY_DISTANCE_ROW,
  DISAGREEMENTS_ROW,
  type Heights,
  NOTES_ROW,
  OWN_DISTANCE_ROW,
  type Row,
  rowsOf,
} from './rows';

const TICK_STEPS = [0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200];
const LEAST_TICK_GAP = 72;
const LANE_GAP = 3;
const SHADES = { waiting: '#0d1015', analysed: '#1b2029', decided: '#303947', reviewed: '#5cc8d7' };

function paintRuler({ pen, width }: Brush, { from, to }: Span, height: number): void {
  const step = TICK_STEPS.find((seconds) => (seconds / (to - from)) * width >= LEAST_TICK_GAP) ?? 14400;
  pen.fillStyle = '#9aa4b2';
  for (let tick = Math.ceil(from / step); tick * step < to; tick++) {
    const x = Math.round(((tick * step - from) / (to - from)) * width);
    pen.fillRect(x, 5, 1, height - 11);
    pen.fillText(clockTime(tick * step, step < 1 ? 1 : 0), x + 5, 14);
  }
}

/** For each undecided pixel column, the highest confidence over the grid slots that it covers. */
function paintConfidence(
  { pen, width, height, frames }: Brush,
  scores: Float32Array,
  edges: Int32Array,
  decided: readonly Interval[],
  colour: string,
  top: number,
): void {
  const levels = new Uint8Array(width);
  for (let x = 0, next = 0; x < width; x++) {
    while ((decided[next]?.end ?? Infinity) <= (frames[x + 1] as number)) next++;
    if ((decided[next]?.start ?? Infinity) <= (frames[x] as number)) continue;
    let highest = scores[edges[x] as number] as number;
    for (let slot = (edges[x] as number) + 1; slot < (edges[x + 1] as number); slot++)
      highest = Math.max(highest, scores[slot] as number);
    levels[x] = highest * height;
  }
  pen.fillStyle = `${colour}30`;
  for (let from = 0, to = 1; from < width; from = to++) {
    while (levels[to] === levels[from]) to++;
    if (levels[from]) pen.fillRect(from, top + height, to - from, -(levels[from] as number));
  }
}

function paintTool(brush: Brush, state: AppState, { id, colour }: Row, top: number, edges: Int32Array): void {
  const runs = decidedRuns(state, id);
  const decided = brush.inView(decidedSpans(runs));
  const proposed = proposedOn(state, id);
  const scores =
    proposed.length > 0 && state.proposals?.toolsIn(labelsOf(state)).find(({ label }) => label.id === id)?.scores;
  const drawn = isBlind(state) ? undefined : state.current?.drawn?.[id];
  const height = state.current?.drawn ? brush.height - 4 : brush.height;
  brush.fill(brush.inView(decidedSpans(proposed)), SHADES.analysed, top, brush.height);
  if (scores) paintConfidence(brush, scores, edges, decided, colour, top);
  brush.fill(decided, SHADES.decided, top, brush.height);
  brush.fill(outside(brush.inView(present(proposed)), decided), hatch(brush.pen, colour), top, height);
  brush.fill(brush.inView(present(runs)), colour, top, height, true);
  brush.fill(brush.inView(drawn ?? []), '#e8ecf2', top + brush.height - 2, 2);
}

function paintPhases(brush: Brush, state: AppState, top: number): void {
  const runs = brush.inView(decidedRuns(state, PHASE_LANE));
  const proposed = outside(brush.inView(proposedOn(state, PHASE_LANE)), runs);
  for (const phase of ofKind(labelsOf(state), 'phase')) {
    const [own = [], open = []] = [runs, proposed].map((some) => some.filter(({ value }) => value === phase.id));
    brush.fill(open, hatch(brush.pen, phase.colour), top, brush.height, true);
    brush.fill(own, phase.colour, top, brush.height, true);
    const title = titleOf(phase);
    for (const run of own) brush.write(title, run, top + brush.height / 2 + 4);
    for (const run of open) brush.write(title, run, top + brush.height / 2 + 4, true);
  }
}

function paintDistance(
  brush: Brush,
  { workflow, phaseModel, current }: AppState,
  { id, colour }: Row,
  top: number,
): void {
  if (!workflow || !phaseModel || !current) return;
  const isOwn = id === OWN_DISTANCE_ROW;
  paintCurve(
    brush,
    current.table,
    isOwn ? workflow.own : workflow.distance,
    1.5 * phaseModel.far,
    colour,
    top,
    brush.height,
  );
  if (!isOwn) paintFlags(brush, current.table, workflow.flags, top, brush.height);
}

function spansOf(state: AppState, row: string): readonly Interval[] | undefined {
  if (row === NOTES_ROW) return state.history.document.notes;
  if (row === UNSURE_LANE || row === GRAPH_LANE) return decidedRuns(state, row);
  return row === DISAGREEMENTS_ROW ? comparisonOf(state)?.open : undefined;
}

function paintRow(brush: Brush, state: AppState, row: Row, top: number, edges: Int32Array): void {
  const spans = spansOf(state, row.id);
  brush.fill([brush.visible], SHADES.waiting, top, brush.height);
  if (spans) brush.fill(spans, row.colour, top, brush.height, true);
  else if (row.id === PHASE_LANE) paintPhases(brush, state, top);
  else if (row.id === OWN_DISTANCE_ROW || row.id === ANY_DISTANCE_ROW) paintDistance(brush, state, row, top);
  else paintTool(brush, state, row, top, edges);
}

/** A painter for one view of the timeline. Each call repaints only the strips whose contents have changed. */
export function timelinePainter(
  pen: Pen,
  width: number,
  { ruler, lane }: Heights,
  current: OpenCase,
  span: Span,
): (state: AppState, live: LiveState) => void {
  const brush = new Brush(pen, width, lane - LANE_GAP, current.table, span);
  const painted = new Map<number, unknown[]>();
  let slots: { proposals?: Proposals; edges: Int32Array } | undefined;
  pen.font = '11px system-ui, sans-serif';

  return (state, { draft, view, progress }) => {
    const { selection, loop, proposals } = state;
    const range = selection?.lane === undefined ? selection : undefined;
    const strip = (top: number, height: number, inputs: unknown[], paint: () => void): void => {
      if (shallow(painted.get(top), [range, ...inputs])) return;
      painted.set(top, [range, ...inputs]);
      pen.clearRect(0, top, width, height);
      paint();
      if (range) brush.fill([range], '#ffffff30', top, height);
    };
    if (!slots || slots.proposals !== proposals)
      slots = { proposals, edges: brush.frames.map((frame) => proposals?.grid.slotOf(frame) ?? 0) };
    const { edges } = slots;

    strip(0, ruler - 1, [state.history.document, state.set, loop], () => {
      paintRuler(brush, span, ruler);
      brush.fill(brush.inView(reviewedSpans(labelsOf(state), activeLanes(state))), SHADES.reviewed, ruler - 5, 3);
      if (loop) brush.fill([loop], '#ffc46b', 0, 3);
    });
    rowsOf(state).forEach((row, index) => {
      const top = ruler + index * lane;
      const from = state.started[row.id];
      const item = row.id === GRAPH_LANE ? chosenPart(state) : [draft, selection].find((each) => each?.lane === row.id);
      const contents = [
        spansOf(state, row.id) ?? decidedRuns(state, row.id),
        labelsOf(state),
        isBlind(state),
        proposals,
        row.id === OUTSIDE_LANE ? state.screening : progress.share,
        [PHASE_LANE, OWN_DISTANCE_ROW, ANY_DISTANCE_ROW].includes(row.id) && state.workflow,
      ];
      strip(top - 1, lane, [row.id, item, from, from !== undefined && view.frame, ...contents], () => {
        paintRow(brush, state, row, top, edges);
        if (from !== undefined) brush.fill([startedSpan(from, view.frame)], `${row.colour}bb`, top, brush.height);
        if (item && item === draft) brush.fill([item], '#ffffff55', top, brush.height);
        if (item) brush.outline(item, top, brush.height);
      });
    });
  };
}
