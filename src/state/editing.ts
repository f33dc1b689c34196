/** Making and changing intervals, on the lane and selection that the user has chosen. */
import { withLane } from '../case/document';
import { frameAt, timeOf } from '../case/frame-table';
import { frameCount, type Interval, itemAt, oneFrame, overlapping, within } from '../case/intervals';
import { erase, mergeWithNext, paint, reshape, split } from '../case/lane-edits';
import { OUTSIDE_LANE, PHASE_LANE, present, type Run, UNSURE_LANE } from '../case/lanes';
import { type Label, titleOf } from '../case/vocabulary';
import { hint } from './notices';
import { edit } from './saving';
import { activeLane, decidedRuns, frameTotal, itemOn, labelsOf, laneOrder, targetItem, valueFor } from './selectors';
import { type Item, playhead, useApp } from './store';

const app = useApp.getState;

const MARK_NAMES = new Map([
  [UNSURE_LANE, 'Unsure'],
  [OUTSIDE_LANE, 'Out of body'],
]);

export function nameOf(value: string): string {
  const label = labelsOf(app()).find(({ id }) => id === value);
  return MARK_NAMES.get(value) ?? titleOf(label ?? { name: value });
}

export function editLane(title: string, lane: string, change: (runs: readonly Run[]) => readonly Run[]): boolean {
  return edit(title, (document, set) => withLane(document, set, lane, change));
}

export function selectAt(lane: string, frame: number): void {
  useApp.setState({ lane, selection: itemOn(app(), lane, frame) });
}

export function selectedRange(): Interval | undefined {
  const { selection } = app();
  return selection && selection.lane === undefined ? selection : undefined;
}

/** Runs `act` on the item that commands work on, or says why it cannot. */
export function withItem(act: (item: Item) => void): void {
  const item = targetItem(app());
  if (item) act(item);
  else hint('Select an interval first: click one, or press ↑ ↓ for its lane and [ ] to reach it.');
}

export function createItem({ lane, value, start, end }: Item): void {
  editLane(`Label ${nameOf(value)}`, lane, (runs) => paint(runs, { start, end }, value));
  selectAt(lane, start);
}

/** On the chosen lane: over the selection, or else for a second from the playhead. */
export function createHere(): void {
  const { current } = app();
  const lane = activeLane(app());
  const value = valueFor(app(), lane);
  if (!current || !value) return;
  const start = playhead();
  const aSecond = { start, end: Math.max(start + 1, frameAt(current.table, timeOf(current.table, start) + 1)) };
  createItem({ ...(selectedRange() ?? aSecond), lane, value });
}

export function reshapeItem(item: Item, to: Interval): void {
  if (
    to.start < 0 ||
    to.start >= to.end ||
    to.end > frameTotal(app()) ||
    (to.start === item.start && to.end === item.end)
  )
    return;
  const moved = to.start !== item.start && to.end !== item.end;
  editLane(`${moved ? 'Move' : 'Resize'} ${nameOf(item.value)}`, item.lane, (runs) =>
    reshape(runs, item.lane, item, to),
  );
  selectAt(item.lane, to.start);
}

export function nudge(start: number, end: number): void {
  withItem((item) => reshapeItem(item, { start: item.start + start, end: item.end + end }));
}

/** Brings an edge of the selected item to the playhead or, with no item selected, an edge of a range. */
export function setEdge(edge: 'start' | 'end'): void {
  const { selection } = app();
  const here = oneFrame(playhead());
  const moved = { ...(selection ?? here), [edge]: here[edge] };
  if (selection?.lane !== undefined && moved.start < moved.end) reshapeItem(selection, moved);
  else
    useApp.setState({
      selection:
        selection?.lane === undefined && moved.start < moved.end ? { start: moved.start, end: moved.end } : here,
    });
}

export function splitHere(): void {
  const frame = playhead();
  const item = itemOn(app(), activeLane(app()), frame);
  if (!item || item.start === frame) {
    hint('To split an interval, put the playhead inside it, on its lane.');
    return;
  }
  // A proposal is accepted by splitting it.
  const decided = (runs: readonly Run[]): readonly Run[] =>
    itemAt(runs, frame) ? runs : reshape(runs, item.lane, item, item);
  editLane(`Split ${nameOf(item.value)}`, item.lane, (runs) => split(decided(runs), frame));
  selectAt(item.lane, frame);
}

export function mergeNext(): void {
  withItem(({ lane, start, value }) => {
    if (editLane(`Merge ${nameOf(value)}`, lane, (runs) => mergeWithNext(runs, start))) selectAt(lane, start);
    else hint('Merging needs this interval and a later one, both accepted.');
  });
}

export function eraseRange(): void {
  const [range, lane] = [selectedRange(), activeLane(app())];
  if (range) editLane('Erase', lane, (runs) => erase(runs, lane, range));
  else hint('Mark a range with I and O first.');
}

function toggleOver(span: Interval, lane: string): void {
  const isFull = frameCount(within(present(decidedRuns(app(), lane)), [span])) === span.end - span.start;
  editLane(`${isFull ? 'Erase' : 'Label'} ${nameOf(lane)}`, lane, (runs) =>
    isFull ? erase(runs, lane, span) : paint(runs, span, lane),
  );
}

export function toggleUnsure(): void {
  const span = app().selection ?? targetItem(app());
  if (span) toggleOver({ start: span.start, end: span.end }, UNSURE_LANE);
  else hint('Select an interval, or mark a range with I and O, to mark it unsure.');
}

/** Over a range, or else like a tool's key: pressed where the scope leaves, and again where it is back. */
export function toggleOutside(): void {
  toggleTool({ id: OUTSIDE_LANE });
}

/** From where a tool's key was first pressed up to the playhead, where the tool has gone, or through the last frame. */
export function startedSpan(from: number, frame: number): Interval {
  const to = frame === frameTotal(app()) - 1 ? frame + 1 : frame;
  return { start: Math.min(from, to), end: Math.max(from + 1, to) };
}

export function finishStarted(only?: string): void {
  for (const [id, from] of Object.entries(app().started)) {
    if (only !== undefined && id !== only) continue;
    const { [id]: _, ...started } = app().started;
    useApp.setState({ started });
    if (laneOrder(app()).includes(id))
      editLane(`Label ${nameOf(id)}`, id, (runs) => paint(runs, startedSpan(from, playhead()), id));
  }
}

/** Over a range, turns the tool on or off. Otherwise starts it at the playhead, or ends it there. */
export function toggleTool({ id }: Pick<Label, 'id'>): void {
  const [range, frame] = [selectedRange(), playhead()];
  const inside = itemAt(decidedRuns(app(), id), frame);
  useApp.setState({ lane: id, selection: range });
  if (id in app().started) finishStarted(id);
  else if (range) toggleOver(range, id);
  else if (inside?.value === id)
    editLane(`End ${nameOf(id)}`, id, (runs) => erase(runs, id, { start: frame, end: inside.end }));
  else useApp.setState(({ started }) => ({ started: { ...started, [id]: frame } }));
}

/** Over a range, or else from the playhead until the phase next changes. */
export function paintPhase({ id }: Label): void {
  const start = playhead();
  const [next] = overlapping(decidedRuns(app(), PHASE_LANE), { start, end: Infinity });
  const end = !next ? frameTotal(app()) : next.start > start ? next.start : next.end;
  const range = selectedRange();
  useApp.setState({ lane: PHASE_LANE, brush: id, selection: range });
  editLane(`Label ${nameOf(id)}`, PHASE_LANE, (runs) => paint(runs, range ?? { start, end }, id));
}
