import { frameAt, nearestEdge, timeOf } from '../../case/frame-table';
import type { Interval } from '../../case/intervals';
import { comparisonOf, showDisagreement } from '../../state/comparing';
import { createItem, reshapeItem } from '../../state/editing';
import { panTimeline, seekToFrame, zoomTimeline } from '../../state/playback';
import { frameTotal, itemOn, laneOrder, valueFor } from '../../state/selectors';
import { type Item, type OpenCase, useApp, useLive } from '../../state/store';
import { inTurn } from '../../state/turns';
import { DISAGREEMENTS_ROW, heightsOf, rowsOf } from './rows';

const isFinger = ({ pointerType }: PointerEvent): boolean => pointerType === 'touch';
/** In pixels: how near an edge takes hold of it, and how far a press must move to be a drag. */
const gripOf = (event: PointerEvent): number => (isFinger(event) ? 16 : 5);
const slackOf = (event: PointerEvent): number => (isFinger(event) ? 10 : 3);

const LEAST_PINCH = 40;

type Pair = [number, number];
type Grip = 'start' | 'end' | 'body';

interface Gesture {
  move(time: number): void;
  finish?(dragged: boolean): void;
}

/** Lets a mouse or fingers scrub, zoom, select, draw, move and resize on a timeline's canvas. */
export function followPointer(canvas: HTMLElement, { table }: OpenCase, signal: AbortSignal): void {
  const timeAt = (clientX: number): number => {
    const { left, width } = canvas.getBoundingClientRect();
    const { from, to } = useLive.getState().span;
    return from + Math.max(0, Math.min(1, (clientX - left) / width)) * (to - from);
  };
  const rowAt = ({ clientY }: MouseEvent): string | undefined => {
    const state = useApp.getState();
    const { ruler, lane } = heightsOf(canvas);
    const row = Math.floor((clientY - canvas.getBoundingClientRect().top - ruler) / lane);
    return state.screen === 'annotate' ? rowsOf(state)[row]?.id : undefined;
  };
  const timesAround = (event: PointerEvent): [before: number, after: number] => [
    timeAt(event.clientX - gripOf(event)),
    timeAt(event.clientX + gripOf(event)),
  ];
  const laneAt = (event: MouseEvent): string | undefined =>
    laneOrder(useApp.getState()).find((lane) => lane === rowAt(event));
  const between = (a: number, b: number): Interval => {
    const start = Math.min(table.times.length - 1, nearestEdge(table, Math.min(a, b)));
    return { start, end: Math.max(start + 1, nearestEdge(table, Math.max(a, b))) };
  };

  function hit(lane: string, event: PointerEvent): { item: Item; grip: Grip } | undefined {
    const [time, [before, after]] = [timeAt(event.clientX), timesAround(event)];
    const item = [time, before, after]
      .map((near) => itemOn(useApp.getState(), lane, frameAt(table, near)))
      .find(Boolean);
    if (!item) return undefined;
    const [start, end] = [timeOf(table, item.start), timeOf(table, item.end)];
    // A narrow interval keeps its middle for moving.
    const reach = Math.min((after - before) / 2, (end - start) / 3);
    return { item, grip: time < start + reach ? 'start' : time > end - reach ? 'end' : 'body' };
  }

  function reshaping(item: Item, grip: Grip, from: number): Gesture {
    const shape = (time: number): Interval => {
      const shift = nearestEdge(table, time) - nearestEdge(table, from);
      const slide = Math.max(-item.start, Math.min(frameTotal(useApp.getState()) - item.end, shift));
      if (grip === 'body') return { start: item.start + slide, end: item.end + slide };
      const edge = nearestEdge(table, time);
      return grip === 'start'
        ? { start: Math.min(edge, item.end - 1), end: item.end }
        : { start: item.start, end: Math.max(edge, item.start + 1) };
    };
    return drafting(
      (time) => ({ ...item, ...shape(time) }),
      grip,
      (draft) => reshapeItem(item, draft),
      from,
    );
  }

  /** Shows the draft, and the frame at the edge in hand, until the button is let go. A click only moves the playhead. */
  function drafting(draftAt: (time: number) => Item, grip: Grip, commit: (draft: Item) => void, from: number): Gesture {
    return {
      move(time) {
        const draft = draftAt(time);
        useLive.setState({ draft });
        if (!useApp.getState().playing) seekToFrame(grip === 'end' ? draft.end - 1 : draft.start);
      },
      finish(dragged) {
        const { draft } = useLive.getState();
        if (dragged && draft) commit(draft);
        else if (!useApp.getState().playing) seekToFrame(frameAt(table, from));
      },
    };
  }

  function begin(event: PointerEvent): Gesture {
    const state = useApp.getState();
    const [from, lane] = [timeAt(event.clientX), laneAt(event)];
    if (event.shiftKey && state.screen === 'annotate')
      return { move: (time) => useApp.setState({ selection: between(from, time) }) };
    if (lane) {
      const found = hit(lane, event);
      const value = valueFor(state, lane);
      useApp.setState({ lane, selection: found?.item });
      if (found) return reshaping(found.item, found.grip, from);
      if (value) return drafting((time) => ({ ...between(from, time), lane, value }), 'end', createItem, from);
    }
    const near = between(...timesAround(event));
    const disagreement =
      rowAt(event) === DISAGREEMENTS_ROW &&
      comparisonOf(state)?.open.find(({ start, end }) => start < near.end && end > near.start);
    if (disagreement) showDisagreement(disagreement);
    else seekToFrame(frameAt(table, from));
    return { move: (time) => seekToFrame(frameAt(table, time)) };
  }

  /** Two fingers keep the moments that are under them. */
  function pinch([wasA, wasB]: Pair, [a, b]: Pair): void {
    const pivot = timeAt((wasA + wasB) / 2);
    zoomTimeline(Math.max(LEAST_PINCH, Math.abs(a - b)) / Math.max(LEAST_PINCH, Math.abs(wasA - wasB)), pivot);
    panTimeline(useLive.getState().span.from + pivot - timeAt((a + b) / 2));
  }

  let held: { press: PointerEvent; gesture?: Gesture; dragged: boolean } | undefined;
  /** Where each finger is, across. */
  const fingers = new Map<number, number>();
  const letGo = (): void => {
    held = undefined;
    useLive.setState({ draft: undefined });
  };
  const on = <Type extends keyof HTMLElementEventMap>(
    type: Type,
    listener: (event: HTMLElementEventMap[Type]) => void,
  ): void => canvas.addEventListener(type, listener, { signal, passive: false });
  // A press moves the playhead and the selection, which a key typed before it may still be waiting to use.
  const afterKeys: typeof on = (type, listener) => on(type, (event) => inTurn(() => listener(event)));

  on('pointerdown', ({ button, pointerId }) => button === 0 && canvas.setPointerCapture(pointerId));
  afterKeys('pointerdown', (event) => {
    if (event.button !== 0) return;
    if (isFinger(event)) fingers.set(event.pointerId, event.clientX);
    // A finger's gesture waits, since it may turn out to be a scroll or a pinch.
    if (fingers.size > 1) letGo();
    else held = { press: event, gesture: isFinger(event) ? undefined : begin(event), dragged: false };
  });
  afterKeys('pointermove', (event) => {
    const before = [...fingers.values()];
    if (fingers.has(event.pointerId)) fingers.set(event.pointerId, event.clientX);
    if (fingers.size === 2) return pinch(before as Pair, [...fingers.values()] as Pair);
    if (held) {
      held.dragged ||= Math.abs(event.clientX - held.press.clientX) >= slackOf(event);
      if (!held.dragged) return;
      held.gesture ??= begin(held.press);
      return held.gesture.move(timeAt(event.clientX));
    }
    const lane = laneAt(event);
    const grip = lane && hit(lane, event)?.grip;
    canvas.style.cursor = !lane ? '' : !grip ? 'crosshair' : grip === 'body' ? 'grab' : 'ew-resize';
  });
  afterKeys('pointerup', () => held && (held.gesture ?? begin(held.press)).finish?.(held.dragged));
  afterKeys('lostpointercapture', ({ pointerId }) => {
    fingers.delete(pointerId);
    letGo();
  });
  on('wheel', (event) => {
    event.preventDefault();
    const { from, to } = useLive.getState().span;
    const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (sideways) panTimeline(from + ((event.deltaX || event.deltaY) / canvas.clientWidth) * (to - from));
    else zoomTimeline(Math.exp(-event.deltaY / 300), timeAt(event.clientX));
  });
}
