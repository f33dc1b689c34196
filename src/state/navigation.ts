/** Moving between lanes, intervals and doubts. */
import { reviewedSpans } from '../case/document';
import { rankDoubts } from '../case/doubts';
import { gaps, type Interval, oneFrame } from '../case/intervals';
import { selectAt, selectedRange } from './editing';
import { hint } from './notices';
import { seekToFrame } from './playback';
import { activeLane, activeLanes, frameTotal, itemsOn, labelsOf, laneOrder, targetItem } from './selectors';
import { playhead, useApp } from './store';
import { player } from './workers';

const app = useApp.getState;

export function changeLane(by: number): void {
  const order = laneOrder(app());
  const lane = order[order.indexOf(activeLane(app())) + by];
  if (lane && selectedRange()) useApp.setState({ lane });
  else if (lane) selectAt(lane, playhead());
}

/** Selects the next or the previous interval or proposal on the lane, and goes to its start. */
export function goToItem(direction: 1 | -1): void {
  const lane = activeLane(app());
  const { selection } = app();
  const items = itemsOn(app(), lane);
  // With nothing selected, an item that starts at the playhead is the next.
  const from = selection?.lane === lane ? selection.start : playhead() - 0.5;
  const item = direction > 0 ? items.find(({ start }) => start > from) : items.findLast(({ start }) => start < from);
  if (!item) {
    hint(`This lane has nothing ${direction > 0 ? 'after' : 'before'} here.`);
    return;
  }
  selectAt(lane, item.start);
  seekToFrame(item.start);
}

export function goToUnreviewed(): void {
  const open = gaps(reviewedSpans(labelsOf(app()), activeLanes(app())), frameTotal(app()));
  const next = open.find(({ start }) => start > playhead()) ?? open[0];
  if (next) seekToFrame(next.start);
  else hint('The whole case is reviewed.');
}

// The starts of the doubts that were shown and left open, so that N moves on.
let visited = { visit: 0, starts: new Set<number>() };

export function nextDoubt(): void {
  const { proposals, current } = app();
  if (!proposals || !current) return;
  if (visited.visit !== current.visit) visited = { visit: current.visit, starts: new Set() };
  const queue = rankDoubts(proposals, current.table, labelsOf(app()), activeLanes(app()));
  if (queue.every(({ start }) => visited.starts.has(start))) visited.starts.clear();
  const doubt = queue.find(({ start }) => !visited.starts.has(start));
  useApp.setState({ doubt: doubt && { ...doubt, left: queue.length } });
  if (!doubt) {
    hint(proposals.share < 1 ? 'No doubts in what is analysed so far.' : 'No doubts are left.');
    return;
  }
  visited.starts.add(doubt.start);
  useApp.setState({ lane: doubt.label.id, selection: { start: doubt.start, end: doubt.end } });
  if (app().loop) setLoop(doubt);
  seekToFrame(doubt.frame);
}

function setLoop(span: Interval | undefined): void {
  const loop = span && { start: span.start, end: span.end };
  useApp.setState({ loop });
  void player.setLoop(loop);
}

export function toggleLoop(): void {
  const span = app().selection ?? targetItem(app());
  if (!app().loop && !span) {
    hint('Select an interval, or mark a range with I and O, to loop it.');
    return;
  }
  setLoop(app().loop ? undefined : span);
}

export function startNote(): void {
  const { start, end } = selectedRange() ?? oneFrame(playhead());
  useApp.setState({ dialog: { kind: 'note', note: { id: crypto.randomUUID(), start, end, text: '' } } });
}

export function goToSpan({ start, end }: Interval): void {
  useApp.setState({ selection: end - start > 1 && app().screen === 'annotate' ? { start, end } : undefined });
  seekToFrame(start);
}
